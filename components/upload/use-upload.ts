import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { call } from "@/lib/api/client";
import { addToCatalogue } from "@/lib/api/endpoints/catalogue";
import { createSnapshot, snapshotName } from "@/lib/api/endpoints/snapshots";
import { describeFiles } from "@/lib/release/describe";
import type { PickedFile } from "./picked-files";
import { rememberUpload } from "./receipt";
import { type Outgoing, reduce } from "./reduce";

export type UploadState =
  /** `added` describes release info that was given alone. */
  | { step: "idle"; error?: string; added?: string[] }
  | { step: "reading"; progress?: number }
  /** Waits for the user, who asked to look first or whose upload failed. */
  | { step: "held"; outgoing: Outgoing; error?: string }
  | { step: "sending"; outgoing: Outgoing };

export interface Upload {
  state: UploadState;
  start(files: PickedFile[] | Promise<PickedFile[]>, review: boolean): Promise<void>;
  send(outgoing: Outgoing): Promise<void>;
  cancel(): void;
}

export function useUpload(base: string | undefined): Upload {
  const router = useRouter();
  const queries = useQueryClient();
  const [state, setState] = useState<UploadState>({ step: "idle" });
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  function begin(next: UploadState): AbortSignal {
    running.current?.abort();
    running.current = new AbortController();
    setState(next);
    return running.current.signal;
  }

  async function send(outgoing: Outgoing): Promise<void> {
    const signal = begin({ step: "sending", outgoing });
    const { reduced, catalogue } = outgoing;
    try {
      // The facts go first, so that the snapshot's first report uses them.
      for (const body of catalogue) await call(addToCatalogue, { body }, signal);
      if (!reduced) {
        void queries.invalidateQueries();
        return setState({ step: "idle", added: describeFiles(catalogue) });
      }
      const query = { name: snapshotName(reduced.name), base };
      const { id } = await call(createSnapshot, { query, body: reduced.body }, signal);
      rememberUpload(id, reduced, describeFiles(catalogue));
      void queries.invalidateQueries();
      router.push(`/s/${id}`);
    } catch (error) {
      if (!signal.aborted) setState({ step: "held", outgoing, error: (error as Error).message });
    }
  }

  async function start(files: PickedFile[] | Promise<PickedFile[]>, review: boolean): Promise<void> {
    const signal = begin({ step: "reading" });
    try {
      const outgoing = await reduce(await files, signal, (progress) =>
        setState({ step: "reading", progress }),
      );
      if (review) setState({ step: "held", outgoing });
      else await send(outgoing);
    } catch (error) {
      if (!signal.aborted) setState({ step: "idle", error: (error as Error).message });
    }
  }

  return { state, start, send, cancel: () => void begin({ step: "idle" }) };
}
