import { randomBytes } from "node:crypto";
import { groupBy } from "@/lib/cluster/group-by";
import { lockFleet } from "./fleet/lock";
import { FORMER, LATEST } from "./fleet/tables";
import type { PackedCapture, PackedReport, ReportSummary } from "./packing";
import { fillReport } from "./packing-pulls";
import { holdPieces, joinPieces, listOf, releasePieces } from "./pieces";
import { holdsDataOf, mentions } from "./snapshot-filters";
import type { Database, SnapshotCapturesTable, SnapshotsTable } from "./tables";

export interface Snapshot extends Pick<
  SnapshotsTable,
  "id" | "kind" | "status" | "source" | "title" | "note" | "error"
> {
  pinned: boolean;
  createdAt: string;
  capturedAt: string | null;
  summary: ReportSummary | null;
}

export interface NewSnapshot extends Pick<Snapshot, "kind" | "source"> {
  title?: string | null;
  note?: string | null;
  captures: PackedCapture[];
}

const COLUMNS = [
  "id",
  "kind",
  "status",
  "source",
  "title",
  "note",
  "pinned",
  "created_at",
  "captured_at",
  "error",
  "summary",
] as const;

function snapshotOf({
  pinned,
  created_at,
  captured_at,
  summary,
  ...row
}: Omit<SnapshotsTable, "report" | "report_pieces">): Snapshot {
  return {
    ...row,
    pinned: pinned === 1,
    createdAt: created_at,
    capturedAt: captured_at,
    summary: JSON.parse(summary ?? "null") as ReportSummary | null,
  };
}

/** Transactions that lock the same Captures in different orders would deadlock on PostgreSQL. */
function inLockOrder<Row extends { digest: string }>(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => a.digest.localeCompare(b.digest, "en"));
}

/** Whoever has the id can open the link, so it is random. */
export async function insertSnapshot(db: Database, snapshot: Omit<NewSnapshot, "captures">): Promise<string> {
  const id = randomBytes(16).toString("hex");
  await db
    .insertInto("snapshots")
    .values({ ...snapshot, id, status: "processing", pinned: 0, created_at: new Date().toISOString() })
    .execute();
  return id;
}

async function insertCapture(db: Database, { digest, body, pieces }: PackedCapture): Promise<void> {
  if (!pieces)
    return void (await db
      .insertInto("captures")
      .values({ digest, body: Buffer.from(body) })
      // An update, unlike "do nothing", locks the row against a deletion that is under way.
      .onConflict((conflict) => conflict.column("digest").doUpdateSet({ digest }))
      .execute());
  const { numInsertedOrUpdatedRows } = await db
    .insertInto("captures")
    .values({ digest, body: Buffer.alloc(0), pieces: listOf(pieces) })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  if (numInsertedOrUpdatedRows) await holdPieces(db, pieces);
}

/** Commits a snapshot with its Captures, ready to be analysed. */
export function createSnapshot(db: Database, { captures, ...snapshot }: NewSnapshot): Promise<string> {
  return db.transaction().execute(async (transaction) => {
    // It also keeps out every deletion. An upload has no pieces, and so waits for no one.
    if (captures.some(({ pieces }) => pieces)) await lockFleet(transaction);
    const id = await insertSnapshot(transaction, snapshot);
    const placed = captures.map((capture, position) => ({ ...capture, position }));
    for (const capture of inLockOrder(placed)) {
      const { digest, rootTimes, position } = capture;
      await insertCapture(transaction, capture);
      await transaction
        .insertInto("snapshot_captures")
        .values({ snapshot_id: id, position, digest, root_times: JSON.stringify(rootTimes) })
        .execute();
    }
    return id;
  });
}

/** Gives false, and changes nothing, unless the snapshot was still being processed. */
export async function markReady(
  db: Database,
  id: string,
  { body, capturedAt, summary, cut }: PackedReport,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("snapshots")
    .set({
      status: "ready",
      report: Buffer.from(cut?.blanks ?? body),
      report_pieces: cut ? listOf(cut.pieces) : null,
      captured_at: capturedAt,
      summary: JSON.stringify(summary),
    })
    .where("id", "=", id)
    .where("status", "=", "processing")
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0 && cut) await holdPieces(db, cut.pieces);
  return numUpdatedRows > 0;
}

export async function saveFailure(db: Database, id: string, error: string): Promise<void> {
  await db
    .updateTable("snapshots")
    .set({ status: "failed", error })
    .where("id", "=", id)
    .where("status", "=", "processing")
    .execute();
}

export async function findSnapshot(db: Database, id: string): Promise<Snapshot | undefined> {
  const row = await db.selectFrom("snapshots").select(COLUMNS).where("id", "=", id).executeTakeFirst();
  return row && snapshotOf(row);
}

export async function listSnapshots(
  db: Database,
  page: {
    kinds: Snapshot["kind"][];
    source?: string;
    q?: string;
    sharesDataWith?: string;
    offset: number;
    limit: number;
  },
): Promise<{ total: number; items: Snapshot[] }> {
  const listed = db
    .selectFrom("snapshots")
    .where("status", "!=", "deleted")
    .where("kind", "in", page.kinds)
    .$if(page.source !== undefined, (query) => query.where("source", "=", page.source ?? ""))
    .$if(Boolean(page.q), (query) => query.where(mentions(page.q ?? "")))
    .$if(Boolean(page.sharesDataWith), (query) => query.where(holdsDataOf(page.sharesDataWith ?? "")));
  const { total } = await listed
    .select((select) => select.fn.countAll().as("total"))
    .executeTakeFirstOrThrow();
  const rows = await listed
    .select(COLUMNS)
    .orderBy("created_at", "desc")
    .orderBy("id")
    .offset(page.offset)
    .limit(page.limit)
    .execute();
  return { total: Number(total), items: rows.map(snapshotOf) };
}

/** By id, deleted ones included. */
export async function loadStatuses(db: Database): Promise<Map<string, Snapshot["status"]>> {
  const rows = await db.selectFrom("snapshots").select(["id", "status"]).execute();
  return new Map(rows.map(({ id, status }) => [id, status]));
}

export async function unfinishedSnapshots(db: Database, createdBefore: Date): Promise<string[]> {
  const rows = await db
    .selectFrom("snapshots")
    .select("id")
    .where("status", "=", "processing")
    .where("created_at", "<=", createdBefore.toISOString())
    .execute();
  return rows.map((row) => row.id);
}

/** A snapshot can be deleted between the queries that read it. It then reads as any deleted one does. */
async function missingPieces<T>(db: Database, id: string, ifDeleted: T): Promise<T> {
  if ((await findSnapshot(db, id))?.status === "deleted") return ifDeleted;
  throw new Error(`The store lacks a piece of the snapshot ${id}.`);
}

/** Captures that were given together. A frozen fleet has none but those of a `part`. */
export async function loadCaptures(db: Database, id: string, part = ""): Promise<PackedCapture[]> {
  const rows = await db
    .selectFrom("snapshot_captures")
    .innerJoin("captures", "captures.digest", "snapshot_captures.digest")
    .select(["captures.digest", "body", "pieces", "root_times"])
    .where("snapshot_id", "=", id)
    .where("part", "=", part)
    .orderBy("position")
    .execute();
  const captures: PackedCapture[] = [];
  for (const { digest, pieces, root_times, ...row } of rows) {
    const body = pieces === null ? row.body : await joinPieces(db, pieces);
    if (!body) return missingPieces(db, id, []);
    captures.push({ digest, body, rootTimes: JSON.parse(root_times) as PackedCapture["rootTimes"] });
  }
  return captures;
}

export type CaptureLink = Omit<SnapshotCapturesTable, "part">;

export function listCaptureLinks(db: Database, id: string): Promise<CaptureLink[]> {
  return db
    .selectFrom("snapshot_captures")
    .selectAll()
    .where("snapshot_id", "=", id)
    .orderBy("position")
    .execute();
}

/** By id, the Captures of each upload whose first Capture is this one. */
export async function listUploadsStartingWith(
  db: Database,
  digest: string,
): Promise<Map<string, CaptureLink[]>> {
  const uploads = db
    .selectFrom("snapshot_captures")
    .innerJoin("snapshots", "snapshots.id", "snapshot_id")
    .select("snapshot_id")
    .where((where) => where.and({ kind: "upload", position: 0, digest }));
  const links = await db
    .selectFrom("snapshot_captures")
    .selectAll()
    .where("snapshot_id", "in", uploads)
    .execute();
  return groupBy(links, (link) => link.snapshot_id);
}

/** Gzipped JSON. */
export async function loadReport(db: Database, id: string): Promise<Uint8Array | undefined> {
  const row = await db
    .selectFrom("snapshots")
    .select(["report", "report_pieces"])
    .where("id", "=", id)
    .executeTakeFirst();
  if (!row?.report || row.report_pieces === null) return row?.report ?? undefined;
  const form = await joinPieces(db, row.report_pieces);
  return form ? fillReport(form, row.report) : missingPieces(db, id, undefined);
}

/** Gives false, and changes nothing, unless the snapshot is there and still has what is `expected`. */
export async function annotateSnapshot(
  db: Database,
  id: string,
  { pinned, ...text }: Partial<Pick<Snapshot, "title" | "note" | "pinned">>,
  expected: Partial<Pick<Snapshot, "title" | "note">> = {},
): Promise<boolean> {
  const changes = { id, ...text, ...(pinned === undefined ? {} : ({ pinned: pinned ? 1 : 0 } as const)) };
  const { numUpdatedRows } = await db
    .updateTable("snapshots")
    .set(changes)
    .where((where) => where.and({ id, ...expected }))
    .where("status", "!=", "deleted")
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

/** Also deletes the Captures that no other snapshot names, and the pieces that nothing else holds. */
export async function emptySnapshot(transaction: Database, id: string): Promise<void> {
  const report = transaction.selectFrom("snapshots").select("report_pieces").where("id", "=", id);
  await releasePieces(transaction, (await report.executeTakeFirst())?.report_pieces);
  const emptied = {
    source: "",
    title: null,
    note: null,
    error: null,
    summary: null,
    report: null,
    report_pieces: null,
    captured_at: null,
  };
  await transaction
    .updateTable("snapshots")
    .set({ status: "deleted", ...emptied })
    .where("id", "=", id)
    .execute();
  const unlinked = await transaction
    .deleteFrom("snapshot_captures")
    .where("snapshot_id", "=", id)
    .returning("digest")
    .execute();
  for (const { digest } of inLockOrder(unlinked)) {
    // Waits for a snapshot that is naming this Capture right now, so that the next statement sees it.
    await transaction.updateTable("captures").set({ digest }).where("digest", "=", digest).execute();
    const deleted = await transaction
      .deleteFrom("captures")
      .where("digest", "=", digest)
      .where(({ not, exists, selectFrom }) =>
        not(exists(selectFrom("snapshot_captures").select("digest").where("digest", "=", digest))),
      )
      .returning("pieces")
      .executeTakeFirst();
    await releasePieces(transaction, deleted?.pieces);
  }
}

/** The oldest pull from before that time that is neither pinned nor any cluster's latest. */
export async function findUnusedPull(db: Database, createdBefore: Date): Promise<string | undefined> {
  const row = await db
    .selectFrom("snapshots")
    .select("id")
    .where((where) => where.and({ kind: "pull", pinned: 0 }))
    .where("status", "in", ["ready", "failed"])
    .where("created_at", "<", createdBefore.toISOString())
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("fleet_clusters")
            .select("scope")
            .whereRef("snapshot_id", "=", "id")
            .where("scope", "in", [LATEST, FORMER])
            // A retired cluster keeps its pull, so that it can be put back.
            .where((where) => where("departure", "is", null).or("departure", "!=", "left")),
        ),
      ),
    )
    // It has the proof of a finding that later pulls could not check.
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("fleet_findings")
            .select("scope")
            .whereRef("last_seen_in", "=", "snapshots.id")
            .where("scope", "in", [LATEST, FORMER]),
        ),
      ),
    )
    .orderBy("created_at")
    .limit(1)
    .executeTakeFirst();
  return row?.id;
}
