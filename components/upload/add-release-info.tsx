"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { Button, buttonClass } from "@/components/ui/button";
import { CommandLine } from "@/components/ui/command-line";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { WithCode } from "@/components/ui/text";
import { addToCatalogue } from "@/lib/api/endpoints/catalogue";
import { useAction, useApiAction } from "@/lib/api/hooks";
import { describeFiles } from "@/lib/release/describe";
import { MAX_RELEASE_INFO_BYTES, readReleaseInfo } from "@/lib/release/release-info";
import { ReleaseLines } from "./kept";
import { usePageDrop } from "./use-page-drop";

/** Reads release info in the browser, so that only its few facts are sent. */
function ReleaseInfoForm(): ReactNode {
  const [text, setText] = useState("");
  const store = useApiAction(addToCatalogue);
  const add = useAction(async (files: File[]) => {
    // All are read before any is stored, so that a bad file leaves nothing half added.
    const read = await Promise.all(
      files.map(async (file) =>
        readReleaseInfo(
          new Uint8Array(await file.slice(0, MAX_RELEASE_INFO_BYTES + 1).arrayBuffer()),
          file.name,
        ),
      ),
    );
    for (const body of read) await store.mutateAsync({ body });
    return describeFiles(read);
  });
  const addPasted = (): void =>
    add.mutate([new File([text], "Pasted release info")], { onSuccess: () => setText("") });
  usePageDrop(({ files }) => add.mutate([...files]));

  return (
    <div className="space-y-3">
      <p>
        Paste or drop the output of this command, as text or JSON. An <code>image-references</code> file, a
        release controller’s JSON or an update graph works too.
      </p>
      <CommandLine on="anywhere" text="oc adm release info <version or image> -o json" />
      <textarea
        aria-label="Release info"
        rows={8}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="field block w-full font-mono text-xs"
      />
      <div className="flex gap-2">
        <Button look="primary" disabled={text.trim() === "" || add.isPending} onClick={addPasted}>
          Add
        </Button>
        <label className={`${buttonClass()} cursor-pointer outline-accent focus-within:outline-2`}>
          Choose files
          <input
            type="file"
            multiple
            className="sr-only"
            onChange={({ target }) => {
              if (target.files?.length) add.mutate([...target.files]);
              target.value = "";
            }}
          />
        </label>
      </div>
      {add.error && (
        <Notice tone="critical">
          <WithCode>{add.error.message}</WithCode>
        </Notice>
      )}
      <div role="status">
        {add.data && (
          <Notice tone="ok">
            Added. The fleet and every Versions screen use it from now on.
            <ReleaseLines lines={add.data} />
          </Notice>
        )}
      </div>
    </div>
  );
}

export function AddReleaseInfo(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <ForEditors>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        Add release info
      </Button>
      {isOpen && (
        <Dialog title="Add release info" onClose={() => setOpen(false)}>
          <ReleaseInfoForm />
        </Dialog>
      )}
    </ForEditors>
  );
}
