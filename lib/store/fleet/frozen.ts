// A frozen fleet is a snapshot with a copy of the latest rows. It names their Captures itself, and so outlives their snapshots.
import { sql } from "kysely";
import type { Database } from "../tables";
import { freezeMarks } from "./acknowledged";
import { deleteRanks } from "./screen-ranks";
import { dropUnusedTerms } from "./search-terms";
import { type FleetClustersTable, LATEST } from "./tables";

const COLUMNS = {
  fleet_clusters: [
    "cluster_key",
    "snapshot_id",
    "name",
    "source",
    "live",
    "stale",
    "version",
    "version_order",
    "pool_order",
    "urgency",
    "seen_at",
    "since",
    "terms_id",
    "details",
    "ranked_with",
  ],
  fleet_findings: [
    "cluster_key",
    "finding_id",
    "position",
    "check_id",
    "cause_id",
    "severity",
    "summary",
    "since",
    "unchecked",
    "last_seen_in",
  ],
  screen_ranks: ["cluster_key", "screen", "rank", "source", "name", "terms_id", "drawing"],
  past_findings: [
    "finding_id",
    "severity",
    "since",
    "until",
    "last_seen_in",
    "ended_in",
    "outcome",
    "settled_at",
  ],
};

type Origin = Pick<FleetClustersTable, "live" | "source" | "stale" | "snapshot_id" | "seen_at">;

export async function freezeFleet(
  db: Database,
  id: string,
  isStale: (row: Origin) => boolean,
): Promise<void> {
  for (const [name, names] of Object.entries(COLUMNS)) {
    const [table, columns] = [sql.table(name), sql.join(names.map((column) => sql.ref(column)))];
    await sql`insert into ${table} (scope, ${columns}) select ${id}, ${columns} from ${table} where scope = ${LATEST}`.execute(
      db,
    );
  }

  await freezeMarks(db, id);

  const frozen = db.selectFrom("fleet_clusters").where("scope", "=", id);
  const groups = await frozen
    .select(["live", "source", "stale", "snapshot_id", "seen_at"])
    .distinct()
    .execute();
  for (const group of groups.filter(isStale))
    await db
      .updateTable("fleet_clusters")
      .set({ stale: 1 })
      .where((where) => where.and({ scope: id, ...group }))
      .execute();

  const captures = db
    .selectFrom("snapshot_captures")
    .select([
      sql.val(id).as("id"),
      sql`row_number() over (order by snapshot_id, position)`.as("place"),
      "digest",
      "root_times",
      "snapshot_id",
    ])
    .where("snapshot_id", "in", frozen.select("snapshot_id"));
  await db
    .insertInto("snapshot_captures")
    .columns(["snapshot_id", "position", "digest", "root_times", "part"])
    .expression(captures)
    .execute();
}

export async function dropFrozenFleet(db: Database, id: string): Promise<void> {
  const dropped = await db
    .deleteFrom("fleet_clusters")
    .where("scope", "=", id)
    .returning(["cluster_key", "terms_id"])
    .execute();
  await deleteRanks(
    db,
    id,
    dropped.map((row) => row.cluster_key),
  );
  for (const table of ["fleet_findings", "past_findings"] as const)
    await db.deleteFrom(table).where("scope", "=", id).execute();
  await dropUnusedTerms(
    db,
    dropped.map((row) => row.terms_id),
  );
}
