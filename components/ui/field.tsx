"use client";

import { useSearchParams } from "next/navigation";
import { type ComponentProps, type ReactNode, useId } from "react";

/** A label above its input, select or textarea. */
export function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="flex max-w-full min-w-0 flex-col gap-1 font-medium *:max-w-full *:font-normal">
      {label}
      {children}
    </label>
  );
}

/** An input that starts from the query's parameter of its name, and follows it on Back. */
export function QueryField({
  name,
  label,
  suggestions,
  className = "",
  ...input
}: ComponentProps<"input"> & { name: string; label: string; suggestions?: string[] }): ReactNode {
  const given = useSearchParams().get(name) ?? "";
  const list = useId();
  return (
    <Field label={label}>
      <input
        key={given}
        name={name}
        defaultValue={given}
        list={suggestions && list}
        autoComplete="off"
        spellCheck={false}
        className={`field ${className}`}
        {...input}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </Field>
  );
}
