// The part of a pull that runs in the worker thread: all of the network and the parsing.
import type { MessagePort } from "node:worker_threads";
import type { Capture, Root } from "@/lib/capture/capture";
import { pull } from "@/lib/sources/live/pull";
import { PullError } from "@/lib/sources/live/pull-error";
import { Slots } from "@/lib/sources/live/slots";
import type { Target } from "@/lib/sources/live/targets";
import type { PackedCapture } from "@/lib/store/packing";
import { packPulledCapture } from "@/lib/store/packing-pulls";
import type { PullFailure, PullSuccess } from "@/lib/store/sources";
import { identify, type Identity } from "./identity";
import type { PullSettings } from "./settings";

export interface PullJob extends Pick<PullSettings, "tokenSecrets" | "pullConcurrency" | "requestTimeout"> {
  target: Target;
  /** Of its last good pull. */
  earlier?: Identity;
  /** Takes a PullProgress after each page. */
  progress: MessagePort;
}

export interface Pulled {
  capture: PackedCapture;
  success: PullSuccess;
  /** It may be a hosted cluster: it hosts none, and its control plane is external or was not read. */
  mayBeGuest: boolean;
}

let slots: Slots | undefined;

function pack(whole: Capture, earlier: Identity | undefined): Pulled {
  const { root, identity } = identify(whole.roots[0] as Root, earlier);
  const { objects, coverage, capturedAt } = root as Root & { capturedAt: string };
  const capture = packPulledCapture({ ...whole, roots: [root] });
  const topology = objects.Infrastructure?.[0]?.status?.controlPlaneTopology ?? "External";
  return {
    capture,
    mayBeGuest: topology === "External" && identity.hostedClusterIds.length === 0,
    success: {
      capturedAt,
      seconds: (Date.now() - Date.parse(capturedAt)) / 1000,
      digest: capture.digest,
      objects: Object.values(objects).reduce((sum, list) => sum + list.length, 0),
      coverage,
      ...identity,
    },
  };
}

export async function pullTask(job: PullJob): Promise<Pulled | { failure: Omit<PullFailure, "at"> }> {
  const options = {
    tokenSecrets: job.tokenSecrets,
    requestTimeoutMs: job.requestTimeout * 1000,
    slots: (slots ??= new Slots(job.pullConcurrency)),
    onProgress: (progress: unknown) => job.progress.postMessage(progress),
  };
  try {
    return await pull(job.target, options, (capture) => pack(capture, job.earlier));
  } catch (error) {
    if (error instanceof PullError) return { failure: { code: error.code, message: error.message } };
    throw error;
  }
}
