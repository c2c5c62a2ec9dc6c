import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { call } from "@/lib/api/client";
import { ApiError } from "@/lib/api/endpoint";
import { createSnapshot, snapshotName } from "@/lib/api/endpoints/snapshots";
import type { PickedFile } from "./picked-files";
import { rememberUpload } from "./receipt";
import { reduce, type Reduced } from "./reduce";

export type UploadState =
  | { step: "idle"; error?: string }
  | { step: "reading"; progress?: number }
  /** Waits for the user, who asked to look first or whose upload failed. */
  | { step: "held"; reduced: Reduced; error?: string }
  | { step: "sending"; reduced: Reduced };

export interface Upload {
  state: UploadState;
  start(files: PickedFile[] | Promise<PickedFile[]>, review: boolean): Promise<void>;
  send(reduced: Reduced): Promise<void>;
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

  async function send(reduced: Reduced): Promise<void> {
    const signal = begin({ step: "sending", reduced });
    try {
      const query = { name: snapshotName(reduced.name), base };
      const { id } = await call(createSnapshot, { query, body: reduced.body }, signal);
      rememberUpload(id, reduced);
      void queries.invalidateQueries();
      router.push(`/s/${id}`);
    } catch (error) {
      const message = error instanceof ApiError ? error.message : "The server could not be reached.";
      if (!signal.aborted) setState({ step: "held", reduced, error: message });
    }
  }

  async function start(files: PickedFile[] | Promise<PickedFile[]>, review: boolean): Promise<void> {
    const signal = begin({ step: "reading" });
    try {
      const reduced = await reduce(await files, signal, (progress) =>
        setState({ step: "reading", progress }),
      );
      if (review) setState({ step: "held", reduced });
      else await send(reduced);
    } catch (error) {
      if (!signal.aborted) setState({ step: "idle", error: (error as Error).message });
    }
  }

  return { state, start, send, cancel: () => void begin({ step: "idle" }) };
}
