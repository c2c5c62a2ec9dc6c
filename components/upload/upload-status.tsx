import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { describeFiles } from "@/lib/release/describe";
import { Kept, ReleaseLines, sizesOf } from "./kept";
import type { Upload } from "./use-upload";

const TITLES = {
  reading: "Reading in this browser",
  held: "Nothing has been uploaded yet",
  sending: "Uploading the Capture",
};

function ProgressBar({ label, share }: { label: string; share?: number }): ReactNode {
  return (
    <progress
      aria-label={label}
      value={share}
      className="block h-2 w-full appearance-none overflow-hidden rounded-full bg-line indeterminate:animate-pulse [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
    />
  );
}

export function UploadStatus({ upload: { state, send, cancel } }: { upload: Upload }): ReactNode {
  if (state.step === "idle") return null;
  const { reduced, catalogue = [] } = state.step === "reading" ? {} : state.outgoing;
  const title = state.step === "sending" && !reduced ? "Adding the release info" : TITLES[state.step];
  return (
    <div data-keep className="panel flex min-h-52 flex-col justify-center gap-3 p-6">
      <div>
        <p role="status" className="text-base font-semibold">
          {title}
        </p>
        <p className="text-muted tabular-nums">
          {state.step === "reading"
            ? `${Math.round(100 * (state.progress ?? 0))}% read. Nothing has been uploaded yet.`
            : reduced && sizesOf(reduced)}
        </p>
      </div>
      {state.step !== "held" && (
        <ProgressBar label={title} share={state.step === "reading" ? state.progress : undefined} />
      )}
      {reduced && <Kept reduced={reduced} />}
      {catalogue.length > 0 && (
        <div>
          <p className="text-muted">For this server’s catalogue:</p>
          <ReleaseLines lines={describeFiles(catalogue)} />
        </div>
      )}
      <div className="flex gap-2">
        {state.step === "held" && (
          <Button look="primary" autoFocus onClick={() => void send(state.outgoing)}>
            {state.error ? "Try again" : reduced ? "Upload the Capture" : "Add the release info"}
          </Button>
        )}
        <Button autoFocus={state.step === "reading"} onClick={cancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
