import { readFileSync, rmSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { openStore } from "@/lib/store/open";
import type { Database } from "@/lib/store/tables";
import { scratchDir, startServer } from "@/test/server";
import { startStandIn } from "../stand-in/start";

export type PulledFleet = Awaited<ReturnType<typeof pullFleet>>;

/** With its indexes. PostgreSQL is vacuumed first, as it would be between real pulls. SQLite's free pages do not count. */
async function bytesIn(db: Database, isPostgres: boolean): Promise<number> {
  if (isPostgres) await sql`vacuum (analyze, index_cleanup on)`.execute(db);
  const size = isPostgres
    ? sql`select sum(pg_total_relation_size(relid)) as bytes from pg_stat_user_tables`
    : sql`select (page_count - freelist_count) * page_size as bytes
        from pragma_page_count, pragma_freelist_count, pragma_page_size`;
  return Number(((await size.execute(db)).rows[0] as any).bytes);
}

/** Starts the real server on a stand-in with this many management clusters, and waits until it has pulled them all. */
export async function pullFleet(clusters: number, databaseUrl?: string) {
  const dataDir = scratchDir();
  const kubeconfig = join(dataDir, "kubeconfig");
  const standIn = await startStandIn({ kubeconfig, clusters });
  const db = await openStore({ dataDir, databaseUrl });
  const emptyBytes = await bytesIn(db, Boolean(databaseUrl));
  const server = await startServer({
    dataDir,
    args: ["--kubeconfig", kubeconfig, "--pull-interval", "10000"],
    env: databaseUrl ? { DATABASE_URL: databaseUrl } : {},
  });
  const started = performance.now();
  const sources = async () => (await server.request("/api/v1/sources")).json.items;

  async function stop(): Promise<void> {
    await Promise.all([server.stop(), standIn.stop(), db.destroy()]);
    rmSync(dataDir, { recursive: true });
  }

  /** Until no source is queued or being pulled. */
  async function settled(): Promise<void> {
    for (;;) {
      await sleep(500);
      const all = await sources();
      const failed = all.find(({ error }) => error);
      if (failed) throw new Error(`${failed.name} could not be pulled: ${failed.error.message}`);
      if (all.every(({ snapshot, queued, progress }) => snapshot && !queued && !progress)) return;
    }
  }

  await settled().catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    server,
    pullSeconds: (performance.now() - started) / 1000,
    sources,
    stop,
    moveOn: standIn.moveOn,
    async pullAgain(count: number): Promise<void> {
      // It stands in for other machines, so it gives way to the requests that are being timed.
      setPriority(standIn.pid, constants.priority.PRIORITY_BELOW_NORMAL);
      for (const { name } of (await sources()).slice(0, count))
        await server.request("/api/v1/sources/pull", { method: "POST", body: JSON.stringify({ name }) });
      await settled();
    },
    /** Of the whole process, worker threads included. Only Linux keeps it. */
    peakMegabytes: () =>
      (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]) * 1024) / 1e6,
    /** What the store has gained since it was empty. */
    storedBytes: async () => (await bytesIn(db, Boolean(databaseUrl))) - emptyBytes,
  };
}
