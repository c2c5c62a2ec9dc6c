import type { Generated, Kysely } from "kysely";
import type { AcknowledgedFindingsTable, AcknowledgementsTable } from "./acknowledgements";
import type { AnnouncementsTable } from "./announcements";
import type { AuditEventsTable } from "./audit";
import type { CatalogueReadsTable } from "./catalogue-reads";
import type { DecisionTables } from "./fleet/decisions";
import type { FleetTables } from "./fleet/tables";
import type { Piece } from "./packing";
import type { ProposalsTable } from "./proposals";
import type { SessionsTable } from "./sessions";
import type { TokensTable } from "./tokens";

// Times are ISO 8601 text in UTC and flags are 0 or 1, which SQLite and PostgreSQL read and sort alike.

export interface CapturesTable {
  digest: string;
  /** Gzipped JSON. Empty when it has `pieces`. */
  body: Uint8Array;
  /** Of a pull: the digests of its pieces, in order, with spaces between. */
  pieces: string | null;
}

export interface PiecesTable extends Piece {
  /** How many Captures and reports list it. */
  uses: number;
}

export interface SnapshotsTable {
  id: string;
  /** "shared" is the fleet, frozen. */
  kind: "upload" | "demo" | "pull" | "shared";
  /** A deleted snapshot keeps only its row, emptied, so that its links can say what happened. */
  status: "processing" | "ready" | "failed" | "deleted";
  /** The uploaded file's name, or the kubeconfig context's. */
  source: string;
  title: string | null;
  note: string | null;
  pinned: 0 | 1;
  created_at: string;
  captured_at: string | null;
  error: string | null;
  /** JSON: the report's verdict, counts and analysedWith, for lists. */
  summary: string | null;
  /** Gzipped JSON: the report as first made. With `report_pieces`, only what those leave blank. */
  report: Uint8Array | null;
  report_pieces: string | null;
}

export interface SnapshotCapturesTable {
  snapshot_id: string;
  position: number;
  digest: string;
  /** JSON: each root's capture time. The digest ignores time, so one stored Capture serves several moments. */
  root_times: string;
  /** In a frozen fleet, the snapshot that it came from. Only Captures of one part were given together. */
  part: Generated<string>;
}

export interface KnowledgeFilesTable {
  digest: string;
  kind: "catalogue" | "builds";
  body: string;
  added_at: string;
}

/** A live cluster. It holds no credential: those stay in the kubeconfig. */
export interface SourcesTable {
  name: string;
  server: string;
  /** Renewed by every replica that has this source in its configuration. */
  configured_until: string;
  next_pull_at: string;
  /** Names the pull that is under way. Past `lease_until`, another replica may take over. */
  lease: string | null;
  lease_until: string | null;
  /** JSON, as are `error` and `last_success`. */
  progress: string | null;
  failures: number;
  error: string | null;
  last_success: string | null;
  fresh_until: string | null;
  snapshot_id: string | null;
  /** Gzipped JSON: a guest's last Capture, for its host's next snapshot. */
  guest_capture: Uint8Array | null;
}

export interface Tables extends DecisionTables, FleetTables {
  captures: CapturesTable;
  pieces: PiecesTable;
  snapshots: SnapshotsTable;
  snapshot_captures: SnapshotCapturesTable;
  knowledge_files: KnowledgeFilesTable;
  catalogue_reads: CatalogueReadsTable;
  proposals: ProposalsTable;
  sources: SourcesTable;
  tokens: TokensTable;
  sessions: SessionsTable;
  audit_events: AuditEventsTable;
  announcements: AnnouncementsTable;
  acknowledgements: AcknowledgementsTable;
  acknowledged_findings: AcknowledgedFindingsTable;
}

export type Database = Kysely<Tables>;
