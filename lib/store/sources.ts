// Each live cluster's state, as every replica sees it. sources-leases.ts has the writes of a pull.
import type { Coverage } from "@/lib/capture/capture";
import type { PackedCapture, ReportSummary } from "./packing";
import type { Database } from "./tables";

export interface PullProgress {
  phase: "connecting" | "waiting" | "reading" | "analysing";
  /** It has not answered yet, or fell silent and waits for its second try. */
  silent?: boolean;
  kind?: string;
  kindsRead?: number;
  kinds?: number;
  objects?: number;
}

export interface PullFailure {
  code: string;
  message: string;
  at: string;
}

export interface PullSuccess {
  capturedAt: string;
  seconds: number;
  /** Of its Capture. */
  digest: string;
  objects: number;
  coverage: Coverage;
  clusterId: string | null;
  hostedClusterIds: string[];
  /** For a later pull that cannot list what identifies its clusters: the key of one with no id, and ids by `namespace/name`. */
  key?: string;
  hostedIdsByName?: Record<string, string>;
}

export interface Source {
  name: string;
  server: string;
  /** False once no running replica has it in its configuration. */
  configured: boolean;
  nextPullAt: string;
  /** Null unless a pull is under way. */
  progress: PullProgress | null;
  /** Failed pulls since the last good one, and the last of them. */
  failures: number;
  error: PullFailure | null;
  lastSuccess: PullSuccess | null;
  /** No pull has succeeded for much longer than the schedule allows. */
  overdue: boolean;
  /** What is known of this cluster may be out of date: its last pull failed, or it is overdue. */
  stale: boolean;
  /** The last pull's snapshot, unless that was deleted. A guest is in its host's, and has none of its own. */
  snapshot: { id: string; summary: ReportSummary | null } | null;
  /** The source whose HostedCluster has this cluster's id. */
  host: string | null;
}

function fromJson<T>(text: string | null): T | null {
  return JSON.parse(text ?? "null") as T | null;
}

function withHosts(sources: Omit<Source, "host">[]): Source[] {
  const hostOf = new Map(
    sources
      .filter(({ configured }) => configured)
      .flatMap(
        ({ name, lastSuccess }) => lastSuccess?.hostedClusterIds.map((id) => [id, name] as const) ?? [],
      ),
  );
  return sources.map((source) => {
    const { clusterId, hostedClusterIds = [] } = source.lastSuccess ?? {};
    // A guest that hosts clusters of its own is shown as their management cluster.
    return { ...source, host: (hostedClusterIds.length === 0 && hostOf.get(clusterId ?? "")) || null };
  });
}

export async function listSources(db: Database, at = new Date()): Promise<Source[]> {
  const now = at.toISOString();
  const rows = await db
    .selectFrom("sources")
    .leftJoin("snapshots", (join) =>
      join.onRef("snapshots.id", "=", "snapshot_id").on("status", "!=", "deleted"),
    )
    .select(["name", "server", "configured_until", "next_pull_at", "lease_until", "progress", "failures"])
    .select(["sources.error", "last_success", "fresh_until", "snapshots.id", "summary"])
    .orderBy("name")
    .execute();
  return withHosts(
    rows.map((row) => {
      const overdue = row.fresh_until !== null && row.fresh_until < now;
      return {
        name: row.name,
        server: row.server,
        configured: row.configured_until > now,
        nextPullAt: row.next_pull_at,
        progress: (row.lease_until ?? "") > now ? fromJson<PullProgress>(row.progress) : null,
        failures: row.failures,
        error: fromJson<PullFailure>(row.error),
        lastSuccess: fromJson<PullSuccess>(row.last_success),
        overdue,
        stale: overdue || row.failures > 0,
        snapshot: row.id === null ? null : { id: row.id, summary: fromJson<ReportSummary>(row.summary) },
      };
    }),
  );
}

/** Marks these sources as configured until that time. Each replica renews its own. A new one is due at once. */
export async function registerSources(
  db: Database,
  sources: Pick<Source, "name" | "server">[],
  until: Date,
): Promise<void> {
  const defaults = {
    configured_until: until.toISOString(),
    next_pull_at: new Date().toISOString(),
    failures: 0,
  };
  // In one order, so that two replicas cannot each hold a row that the other is waiting for.
  const sorted = sources.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  await db
    .insertInto("sources")
    .values(sorted.map(({ name, server }) => ({ name, server, ...defaults })))
    .onConflict((conflict) =>
      conflict.column("name").doUpdateSet(({ ref }) => ({
        server: ref("excluded.server"),
        configured_until: ref("excluded.configured_until"),
      })),
    )
    .execute();
}

/** Can only bring a pull forward. A source that is being pulled is pulled again afterwards. */
export async function pullNoLaterThan(db: Database, names: string[], time: Date): Promise<void> {
  for (const name of names) {
    await db
      .updateTable("sources")
      .set({ next_pull_at: time.toISOString() })
      .where("name", "=", name)
      .where("next_pull_at", ">", time.toISOString())
      .execute();
  }
}

/** Leaves a pull that is already due as it is. */
export async function reschedulePull(db: Database, name: string, time: Date): Promise<void> {
  await db
    .updateTable("sources")
    .set({ next_pull_at: time.toISOString() })
    .where("name", "=", name)
    .where("next_pull_at", ">", new Date().toISOString())
    .execute();
}

export async function loadGuestCapture(db: Database, name: string): Promise<PackedCapture | undefined> {
  const row = await db
    .selectFrom("sources")
    .select(["guest_capture", "last_success"])
    .where("name", "=", name)
    .executeTakeFirst();
  const success = fromJson<PullSuccess>(row?.last_success ?? null);
  if (!row?.guest_capture || !success) return undefined;
  return { digest: success.digest, body: row.guest_capture, rootTimes: [success.capturedAt] };
}

/** Its snapshots stay. */
export async function deleteSource(db: Database, name: string): Promise<void> {
  await db.deleteFrom("sources").where("name", "=", name).execute();
}

/** The last pull of each configured source that is neither failing nor overdue. */
export function listFreshPulls(
  db: Database,
): Promise<{ name: string; snapshot_id: string | null; captured_at: string | null }[]> {
  const now = new Date().toISOString();
  return (
    db
      .selectFrom("sources")
      .leftJoin("snapshots", "snapshots.id", "snapshot_id")
      .select(["name", "snapshot_id", "captured_at"])
      .where("failures", "=", 0)
      .where("configured_until", ">", now)
      // Null while its first pull is being stored.
      .where((where) => where("fresh_until", "is", null).or("fresh_until", ">=", now))
      .execute()
  );
}
