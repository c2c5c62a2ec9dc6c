import { type Capture, captureOf } from "@/lib/capture/capture";
import { type Kind, SERVED } from "@/lib/capture/kinds";
import { CURRENT_REVISIONS } from "@/lib/capture/revisions";
import { ApiClient } from "./api-client";
import { Discovery } from "./discovery";
import { PullError } from "./pull-error";
import { READ_FIRST } from "./queries";
import { Reading } from "./reading";
import { Silence } from "./silence";
import { type Lane, Slots } from "./slots";
import type { Target } from "./targets";

const READ_TIMEOUT_MINUTES = 15;
const UNANSWERED_AFTER_MS = 1000;

const IN_ORDER = SERVED.toSorted(
  (a, b) => Number(READ_FIRST.includes(b.kind)) - Number(READ_FIRST.includes(a.kind)),
);

export type Progress =
  // A silent cluster has not answered yet, or fell silent and waits for its second try.
  | { phase: "connecting" | "waiting"; silent: boolean }
  | { phase: "reading"; kind: Kind; kindsRead: number; kinds: number; objects: number };

export interface PullOptions {
  /** Also read the HyperShift Operator's hash from token Secrets. */
  tokenSecrets?: boolean;
  requestTimeoutMs?: number;
  /** Shared by the pulls that run together. */
  slots?: Slots;
  onProgress?: (progress: Progress) => void;
}

/** `failed` are the kinds that the server failed on, while it served the others. */
type Use<Result> = (capture: Capture, failed: Kind[]) => Result | Promise<Result>;

async function readAll(
  discovery: Discovery,
  { tokenSecrets = false, onProgress }: PullOptions,
): Promise<{ capture: Capture; failed: Kind[] }> {
  const capturedAt = new Date().toISOString();
  const reading = new Reading(discovery, tokenSecrets);
  for (const [kindsRead, resource] of IN_ORDER.entries()) {
    await reading.read(resource, (objects) =>
      onProgress?.({ phase: "reading", kind: resource.kind, kindsRead, kinds: SERVED.length, objects }),
    );
  }
  reading.refuseIfEmpty();
  const { name } = discovery.client.target;
  const { objects, coverage, warnings } = reading;
  const revisions = CURRENT_REVISIONS;
  const capture = captureOf(
    name,
    [{ path: name, layout: "live", capturedAt, coverage, revisions, objects }],
    warnings,
  );
  return { capture, failed: reading.failed };
}

/** The pull fell silent, and had to give its place to another. */
class Displaced extends Error {}

/** A dead cluster fails here, before it has taken a slot. */
async function connect(client: ApiClient, { onProgress }: PullOptions): Promise<Discovery> {
  const silence = new Silence(UNANSWERED_AFTER_MS, () => onProgress?.({ phase: "connecting", silent: true }));
  return Discovery.start(client).finally(() => silence.stop());
}

async function pullInLane<Result>(
  lane: Lane,
  target: Target,
  options: PullOptions,
  use: Use<Result>,
): Promise<Result> {
  const { requestTimeoutMs = 60_000, slots = new Slots(1), onProgress } = options;
  const stop = new AbortController();
  const silent = lane === "slow";

  onProgress?.({ phase: "connecting", silent });
  const discovery = await connect(new ApiClient(target, requestTimeoutMs, stop.signal), options);
  onProgress?.({ phase: "waiting", silent });
  const slot = await slots.take(lane, () => stop.abort(new Displaced()));
  const overdue = `Reading ${target.server} took more than ${READ_TIMEOUT_MINUTES} minutes.`;
  const deadline = setTimeout(
    () => stop.abort(new PullError("timeout", overdue)),
    READ_TIMEOUT_MINUTES * 60_000,
  );
  try {
    const { capture, failed } = await readAll(discovery, {
      ...options,
      onProgress(progress) {
        slot.heard();
        onProgress?.(progress);
      },
    });
    return await use(capture, failed);
  } catch (error) {
    stop.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(deadline);
    slot.release();
  }
}

/**
 * Reads one cluster. A kind that fails by itself is recorded as such, but a lost server or login throws a PullError:
 * half a pull is never passed off as the cluster. `use` runs in the pull's slot, so Captures cannot pile up before it.
 */
export function pull<Result>(target: Target, options: PullOptions, use: Use<Result>): Promise<Result> {
  return pullInLane("fast", target, options, use).catch((error: unknown) => {
    if (error instanceof Displaced) return pullInLane("slow", target, options, use);
    throw error;
  });
}
