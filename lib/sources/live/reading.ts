// Gathers one cluster's objects kind by kind, and tells a kind that fails from a server that was lost.
import type { Coverage, Warning } from "@/lib/capture/capture";
import { type Kind, type Objects, type SERVED, shownKind } from "@/lib/capture/kinds";
import { ObjectSet } from "@/lib/capture/object-set";
import { StatusError } from "./api-client";
import { type Discovery, refuseIfStarting } from "./discovery";
import { type Listing, readList, readOne } from "./list";
import { PullError } from "./pull-error";
import { queriesFor } from "./queries";

/** When more API groups than this fail for no stated reason, it is the server. */
const MAX_FAILING_GROUPS = 2;
/**
 * How a sound server says that one kind is broken. One outage can take down the webhooks of many groups. A kind whose
 * watch cache cannot fill, as with a Secret that cannot be decrypted, gets a 429 for as long as that lasts.
 */
const BROKEN_KIND = /conversion webhook for |storage is \(re\)initializing/;

type Resource = (typeof SERVED)[number];
type Failure = StatusError | PullError;

interface Attempt {
  found: ObjectSet;
  state?: Coverage[Kind];
  warnings: string[];
  failure?: Failure;
}

/** Whether another kind might still be served. */
function isOfOneList(error: unknown): error is Failure {
  if (error instanceof PullError) return error.code === "timeout" || error.code === "unreachable";
  return error instanceof StatusError;
}

export class Reading {
  readonly objects: Partial<Objects> = {};
  readonly coverage: Coverage = {};
  readonly warnings: Warning[] = [];
  /** The kinds that the server failed on. One that it forbids is not among them. */
  readonly failed: Kind[] = [];
  /** The first list that was read. */
  #proven?: Listing;
  #seen = 0;
  readonly #failingGroups = new Set<string>();

  constructor(
    readonly discovery: Discovery,
    readonly tokenSecrets: boolean,
  ) {}

  /** Unless the server says so, a kind is to blame only if it fails twice, and the server serves another after each time. */
  async read(resource: Resource, onProgress: (objects: number) => void): Promise<void> {
    const seen = this.#seen;
    let attempt = await this.#attempt(resource, onProgress);
    // A webhook can take 30 seconds to fail, so asking again could use up the time of the whole pull.
    if (attempt.failure && !BROKEN_KIND.test(attempt.failure.message)) {
      this.#seen = seen;
      attempt = await this.#attempt(resource, onProgress);
    }
    Object.assign(this.objects, attempt.found.present());
    if (attempt.state) this.coverage[resource.kind] = attempt.state;
    for (const warning of attempt.warnings) this.#warn(warning);
    if (attempt.failure) this.#giveUp(resource, attempt.failure);
  }

  /** An empty Capture would replace the cluster's last good one, and say nothing. */
  refuseIfEmpty(): void {
    const states = Object.values(this.coverage);
    if (states.includes("read")) return;
    const [code, advice] = states.includes("forbidden")
      ? (["forbidden", " Bind this user to the ClusterRole in deploy/rbac."] as const)
      : (["server_error", ""] as const);
    throw new PullError(code, `Nothing could be read.${advice} ${this.warnings[0]?.message}`);
  }

  async #attempt(resource: Resource, onProgress: (objects: number) => void): Promise<Attempt> {
    const { kind, plural } = resource;
    const attempt: Attempt = { found: new ObjectSet(), warnings: [] };
    onProgress(this.#seen);
    try {
      const base = await this.discovery.basePathOf(resource);
      if (base === undefined) return { ...attempt, state: "absent" };
      for (const query of queriesFor(kind, this, this.tokenSecrets)) {
        const [before, listing] = [this.#seen, { kind, base, plural, query }];
        const list = await readList(this.discovery.client, listing, (count) =>
          onProgress((this.#seen = before + count)),
        );
        this.#proven ??= listing;
        const { objects, coverage } = list.build({ path: base, layout: "live", capturedAt: null });
        attempt.found.addAll(objects);
        if (attempt.state !== "unreadable") attempt.state = coverage[kind];
        for (const { path, message } of list.warnings) attempt.warnings.push(`${path}: ${message}`);
      }
      return attempt;
    } catch (failure) {
      if (!isOfOneList(failure)) throw failure;
      await this.#refuseIfLost(kind, failure);
      return { ...attempt, failure };
    }
  }

  /** Discovery would not do as the test: a server that has lost etcd, or has not loaded its roles yet, still answers it. */
  async #refuseIfLost(kind: Kind, failure: Failure): Promise<void> {
    if (failure instanceof StatusError && failure.status === 429 && !BROKEN_KIND.test(failure.message))
      throw new PullError("server_error", `The API server keeps asking to slow down: ${failure.message}`);
    if (!this.#proven && failure instanceof PullError) throw failure;
    const { client } = this.discovery;
    try {
      await (this.#proven ? readOne(client, this.#proven) : refuseIfStarting(client));
    } catch (error) {
      throw error instanceof StatusError ? this.#lost(kind, error) : error;
    }
  }

  #giveUp(resource: Resource, failure: Failure): void {
    const { kind } = resource;
    const isForbidden = failure instanceof StatusError && failure.status === 403;
    this.coverage[kind] = isForbidden ? "forbidden" : "unreadable";
    this.#warn(`${shownKind(kind)} objects could not be listed: ${failure.message}`);
    if (isForbidden) return;
    this.failed.push(kind);
    if (!BROKEN_KIND.test(failure.message)) this.#failingGroups.add(resource.group);
    if (this.#failingGroups.size > MAX_FAILING_GROUPS) throw this.#lost(kind, failure);
  }

  #lost(kind: Kind, { message }: Failure): PullError {
    const { server } = this.discovery.client.target;
    return new PullError(
      "server_error",
      `${server} stopped serving lists in mid-pull, at ${shownKind(kind)}: ${message}`,
    );
  }

  #warn(message: string): void {
    this.warnings.push({ path: this.discovery.client.target.name, message });
  }
}
