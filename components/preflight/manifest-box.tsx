import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { usePageDrop } from "@/components/upload/use-page-drop";
import type { ProposalKind } from "@/lib/capture/proposal";

/** A file as it is, until it is read, or pasted text. */
export type Manifest = File | string;

const WORDS = {
  MachineConfig: [
    "MachineConfig to apply",
    "Paste one document or several, as you would give them to oc apply -f",
  ],
  HostedCluster: [
    "HostedCluster as it would be",
    "Paste the output of oc get hostedcluster NAME -o yaml, and edit it",
  ],
} as const;

export function ManifestBox({
  kind,
  value,
  onChange,
  isLinked,
}: {
  kind: ProposalKind;
  value: Manifest;
  onChange: (manifest: Manifest) => void;
  /** The link names a file already, which an empty box keeps. */
  isLinked: boolean;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const take = (files: FileList | null): void => (files?.[0] ? onChange(files[0]) : undefined);
  usePageDrop(({ files }) => take(files));
  const [label, hint] = WORDS[kind];
  const isFile = typeof value !== "string";
  return (
    <div className="w-full space-y-1">
      <Field label={label}>
        <textarea
          rows={isLinked || isFile ? 2 : 8}
          wrap="off"
          spellCheck={false}
          autoComplete="off"
          placeholder={
            isFile
              ? `The file ${value.name}`
              : isLinked
                ? "The one of this link. Paste another to replace it"
                : hint
          }
          value={isFile ? "" : value}
          onChange={({ target }) => onChange(target.value)}
          className="field py-2 font-mono text-xs"
        />
      </Field>
      <input
        ref={picker}
        hidden
        type="file"
        onChange={({ target }) => {
          take(target.files);
          target.value = "";
        }}
      />
      <p className="flex flex-wrap items-center gap-x-3 text-xs text-muted">
        <Button icon={Upload} className="text-ink" onClick={() => picker.current?.click()}>
          Choose a file
        </Button>
        It is read in your browser. File contents, keys and passwords are reduced to digests before anything
        is sent.
      </p>
    </div>
  );
}
