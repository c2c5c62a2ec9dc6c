"use client";

import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type MouseEvent, type ReactNode, useRef, useState } from "react";
import { Button, isRepeat } from "./button";

const PLACES = {
  centre:
    "top-[10vh] left-1/2 max-h-[80vh] w-[min(40rem,calc(100vw-1.5rem))] -translate-x-1/2 rounded-lg border",
  drawer: "inset-y-0 right-0 w-[min(46rem,100vw)] border-l",
};

interface Props {
  title: ReactNode;
  place?: keyof typeof PLACES;
  onClose: () => void;
  children: ReactNode;
}

const TEXT_FIELD = "textarea, input:not([type], [role=combobox]), input[type=text]";

/**
 * Open for as long as it is drawn. Esc closes it, and the focus goes back to where it was. So does a click outside,
 * unless that would lose typed text, or something marked `data-keep`.
 */
export function Dialog({ title, place = "centre", onClose, children }: Props): ReactNode {
  const [opener] = useState(() => globalThis.document?.activeElement as HTMLElement | undefined);
  const content = useRef<HTMLDivElement>(null);
  const [edited] = useState(() => new WeakSet<EventTarget>());
  function clickOutside(event: MouseEvent): void {
    const fields = [...(content.current?.querySelectorAll<HTMLInputElement>(TEXT_FIELD) ?? [])];
    const hasText = fields.some((field) => edited.has(field) && field.value !== "");
    if (!isRepeat(event) && !hasText && !content.current?.querySelector("[data-keep]")) onClose();
  }
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 bg-scrim" onClick={clickOutside} />
        <Radix.Content
          ref={content}
          aria-describedby={undefined}
          onInput={({ target }) => edited.add(target)}
          onInteractOutside={(event) => event.preventDefault()}
          // This runs a moment after closing, when a quick key may already have moved the focus on.
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
          className={`fixed z-50 flex flex-col bg-panel shadow-2xl outline-none ${PLACES[place]}`}
        >
          <Radix.Title className="border-b py-3 pr-14 pl-4 text-base font-semibold wrap-anywhere">
            {title}
          </Radix.Title>
          <div className="grow overflow-y-auto p-4">{children}</div>
          <Radix.Close asChild>
            <Button look="quiet" icon={X} aria-label="Close" className="absolute top-2 right-2" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
