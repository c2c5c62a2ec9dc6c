"use client";

import { ShieldCheck } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Notice } from "@/components/ui/notice";
import { WithCode } from "@/components/ui/text";
import { DropZone } from "./drop-zone";
import { ReleaseLines } from "./kept";
import { PasteBox } from "./paste-box";
import { droppedFiles, type PickedFile } from "./picked-files";
import { UploadStatus } from "./upload-status";
import { usePageDrop } from "./use-page-drop";
import { useUpload } from "./use-upload";

/** Takes input and opens the new snapshot. With `base`, that snapshot's Captures are part of the new one. */
export function Uploader({ base, dropped }: { base?: string; dropped?: Promise<PickedFile[]> }): ReactNode {
  const upload = useUpload(base);
  const { state } = upload;
  const [review, setReview] = useState(false);
  const start = (files: PickedFile[] | Promise<PickedFile[]>): void => void upload.start(files, review);
  const isOver = usePageDrop((transfer) => start(droppedFiles(transfer)));
  const startDropped = useEffectEvent(start);
  useEffect(() => dropped && startDropped(dropped), [dropped]);
  return (
    <div className="@container flex flex-col gap-2">
      {/* Hidden and not removed, so that pasted text outlasts a refusal. */}
      <div hidden={state.step !== "idle"} className="space-y-2">
        <div className="grid gap-4 @3xl:grid-cols-2">
          <DropZone isOver={isOver} onFiles={start} />
          <PasteBox onFiles={start} />
        </div>
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 text-muted">
          <p className="flex gap-1.5">
            <ShieldCheck aria-hidden className="mt-0.5 size-4 shrink-0" />
            Read in this browser. Only a Capture, the fields that the checks need, is uploaded.
          </p>
          <label className="flex items-center gap-1.5">
            <input type="checkbox" checked={review} onChange={(event) => setReview(event.target.checked)} />
            Let me review it first
          </label>
        </div>
      </div>
      <UploadStatus upload={upload} />
      {state.step === "idle" && state.added && (
        <Notice tone="ok">
          Added to the catalogue.{" "}
          {base
            ? "This snapshot’s page offers today’s findings if they now differ."
            : "The fleet uses it from now on."}
          <ReleaseLines lines={state.added} />
        </Notice>
      )}
      {"error" in state && state.error && (
        <Notice tone="critical">
          <WithCode>{state.error}</WithCode>
        </Notice>
      )}
    </div>
  );
}
