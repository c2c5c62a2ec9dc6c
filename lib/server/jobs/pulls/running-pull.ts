import { MessageChannel } from "node:worker_threads";
import type { Target } from "@/lib/sources/live/targets";
import { createSnapshot, findSnapshot } from "@/lib/store/snapshots";
import { listSources, type PullFailure, type PullProgress } from "@/lib/store/sources";
import { type Lease, recordFailure, recordSuccess, renewLease } from "@/lib/store/sources-leases";
import { analyseSnapshot } from "@/lib/server/analysis/reports";
import type { Services } from "@/lib/server/services";
import { guestCaptures, hasHost } from "./guests";
import type { Pulled } from "./task";
import { fromNow, Timetable } from "./timetable";

/** How long a silent replica keeps a pull before another takes it over. */
export const LEASE_MS = 30_000;

export interface PullOutcome {
  source: string;
  /** Its analysis is ready. Null if the pull failed, or was a guest's, which goes into its host's next snapshot. */
  snapshotId: string | null;
  error: PullFailure | null;
}

/** One pull, from its lease to its outcome. */
export class RunningPull {
  progress: PullProgress = { phase: "connecting" };
  #saved = { progress: this.progress, at: Date.now() };

  constructor(
    readonly services: Services,
    readonly target: Target,
    readonly lease: Lease,
  ) {}

  /** Keeps the lease, and shows other replicas the progress. */
  async heartbeat(): Promise<void> {
    if (this.progress !== this.#saved.progress || Date.now() - this.#saved.at > LEASE_MS / 3)
      await this.#renew();
  }

  /** Lets another replica take over at once. */
  async surrender(): Promise<void> {
    await renewLease(this.services.db, this.lease, new Date(), this.progress);
  }

  /** Gives nothing if another replica took the pull over meanwhile. */
  async run(): Promise<PullOutcome | undefined> {
    try {
      const result = await this.#read();
      return await ("failure" in result ? this.#fail(result.failure) : this.#commit(result));
    } catch (error) {
      const outcome = await this.#fail({
        code: "internal",
        message: "Skewscope itself failed. The server's log says why.",
      });
      this.services.log.error({ source: this.target.name, err: error }, "pull could not be finished");
      return outcome;
    }
  }

  #renew(): Promise<boolean> {
    this.#saved = { progress: this.progress, at: Date.now() };
    return renewLease(this.services.db, this.lease, fromNow(LEASE_MS), this.progress);
  }

  async #read(): Promise<Pulled | { failure: Omit<PullFailure, "at"> }> {
    const { tokenSecrets, pullConcurrency, requestTimeout } = this.services.settings;
    const source = (await listSources(this.services.db)).find(({ name }) => name === this.target.name);
    const earlier = source?.lastSuccess ?? undefined;
    const { port1, port2 } = new MessageChannel();
    port1.on("message", (progress: PullProgress) => (this.progress = progress));
    const job = {
      target: this.target,
      earlier,
      progress: port2,
      tokenSecrets,
      pullConcurrency,
      requestTimeout,
    };
    return this.services.pullers.run("pull", job).finally(() => port1.close());
  }

  async #commit(pulled: Pulled): Promise<PullOutcome | undefined> {
    const { db, settings, pullers } = this.services;
    const source = this.target.name;
    this.progress = { phase: "analysing" };
    if (!(await this.#renew())) return undefined;

    const others = (await listSources(db)).filter(({ name }) => name !== source);
    let snapshotId: string | null = null;
    if (!hasHost(pulled, others)) {
      const captures = [pulled.capture];
      for (const guest of await guestCaptures(db, pulled, others))
        captures.push(await pullers.run("cutCapture", guest));
      snapshotId = await createSnapshot(db, { kind: "pull", source, captures });
      // On the pulls' own thread, so that the analysts stay free for pages and uploads.
      await analyseSnapshot({ ...this.services, analysts: pullers }, snapshotId);
      const { status, error } = (await findSnapshot(db, snapshotId)) ?? {};
      if (status !== "ready")
        return this.#fail({ code: "internal", message: error ?? "The report could not be stored." });
    }
    const held = await recordSuccess(db, this.lease, {
      success: pulled.success,
      freshUntil: new Timetable(settings.pullInterval).freshUntil(),
      snapshotId,
      guestCapture: pulled.mayBeGuest ? pulled.capture.body : null,
    });
    return held ? { source, snapshotId, error: null } : undefined;
  }

  async #fail(failure: Omit<PullFailure, "at">): Promise<PullOutcome | undefined> {
    const error = { ...failure, at: new Date().toISOString() };
    const held = await recordFailure(this.services.db, this.lease, error);
    return held ? { source: this.target.name, snapshotId: null, error } : undefined;
  }
}
