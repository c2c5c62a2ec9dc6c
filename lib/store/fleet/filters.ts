// The fleet's filters, as conditions on its rows.
import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import { SEVERITIES } from "@/lib/cluster/check";
import { SUPPORTED_MINORS, type SupportPhase, supportOf } from "@/lib/release/support";
import { type FleetFilters, URGENCIES } from "@/lib/report/fleet";
import { readQuestion } from "@/lib/report/nodes/question";
import type { Database, Tables } from "../tables";
import { runsMatch } from "./node-groups";
import { termsStartingWith } from "./search-terms";
import { LATEST } from "./tables";
import { isOldUpload } from "./upload-age";
import { versionBounds } from "./version-order";

type Filter = Expression<SqlBool>;

const where = expressionBuilder<Tables, "fleet_clusters">();

/** Now, or when a frozen fleet was made, so that its phases of support never change. */
export async function timeOfFleet(db: Database, scope: string): Promise<string> {
  const made = db.selectFrom("snapshots").select("created_at").where("id", "=", scope);
  const frozen = scope === LATEST ? undefined : await made.executeTakeFirst();
  return frozen?.created_at ?? new Date().toISOString();
}

/** What the filter box finds, in any table that has a `terms_id`. */
export async function foundBy(db: Database, q: string | undefined): Promise<Filter> {
  const { conditions, text, problem } = readQuestion(q);
  if (problem) return where.or([]);
  return where.and([
    ...(text ? [sql<SqlBool>`terms_id in ${termsStartingWith(db, text).select("terms_id")}`] : []),
    ...(conditions.length > 0 ? [await runsMatch(db, conditions)] : []),
  ]);
}

function between(column: "version_order" | "reported_order", min?: string, max?: string): Filter {
  return where.and([
    ...(min ? [where(sql.ref(column), ">=", versionBounds(min).lowest)] : []),
    ...(max ? [where(sql.ref(column), "<=", versionBounds(max).highest)] : []),
  ]);
}

function inRange(db: Database, { minVersion, maxVersion, versionOf }: FleetFilters): Filter {
  const controlPlane = between("version_order", minVersion, maxVersion);
  const pools = db
    .selectFrom("node_groups")
    .select("terms_id")
    .where(between("reported_order", minVersion, maxVersion));
  const anyPool = where("terms_id", "in", pools);
  if (versionOf === "any") return where.or([controlPlane, anyPool]);
  return versionOf === "pool" ? anyPool : controlPlane;
}

function inPhase(phase: SupportPhase, time: string): Filter {
  const minors = (holds: (each: SupportPhase) => boolean): Filter =>
    where.or(
      SUPPORTED_MINORS.filter((minor) => holds(supportOf(minor, time).phase)).map((minor) =>
        between("version_order", minor, minor),
      ),
    );
  if (phase !== "unknown") return minors((each) => each === phase);
  return where.or([
    where("version_order", "is", null),
    where.not(where.parens(minors((each) => each !== phase))),
  ]);
}

export interface Filters extends FleetFilters {
  /** For `only: "stale"`, which lib/history decides: the snapshots whose clusters are. */
  staleParts?: string[];
}

/** A condition on a row of `fleet_findings`. */
export function findingFilter({ check, cause, severity, minSeverity = "info" }: FleetFilters): Filter {
  const finding = expressionBuilder<Tables, "fleet_findings">();
  return finding.and([
    finding.and({ check_id: check || undefined, cause_id: cause || undefined, severity }),
    finding("severity", "in", SEVERITIES.slice(0, SEVERITIES.indexOf(minSeverity) + 1)),
  ]);
}

async function inState(db: Database, scope: string, { only, staleParts = [] }: Filters): Promise<Filter> {
  if (only === "former") return where("departure", "is not", null);
  if (only === "old") return isOldUpload(await timeOfFleet(db, scope));
  if (only === "stale") return where("snapshot_id", "in", ["", ...staleParts]);
  const carrying = db
    .selectFrom("fleet_findings")
    .select("cluster_key")
    .where((each) => each.and({ scope, unchecked: 1 }));
  return where.or([
    where("urgency", "=", URGENCIES.indexOf("unchecked")),
    // How many checks could not tell is kept only in the JSON, where a quote within any text is escaped.
    where("details", "not like", '%"unchecked":0%'),
    where("cluster_key", "in", carrying),
  ]);
}

export async function filterOf(db: Database, scope: string, filters: Filters): Promise<Filter> {
  const { q, cluster, minVersion, maxVersion, support, check, cause, severity, kind, source } = filters;
  const all = [await foundBy(db, q)];
  if (cluster) all.push(where("cluster_key", "=", cluster));
  if (minVersion || maxVersion) all.push(inRange(db, filters));
  if (support) all.push(inPhase(support, await timeOfFleet(db, scope)));
  if (kind) all.push(where("live", "=", kind === "live" ? 1 : 0));
  if (source) all.push(where("source", "=", source));
  if (filters.only) all.push(await inState(db, scope, filters));
  const findings = db
    .selectFrom("fleet_findings")
    .select("cluster_key")
    .where("scope", "=", scope)
    .where(findingFilter(filters));
  if (check || cause || severity || filters.minSeverity) all.push(where("cluster_key", "in", findings));
  return where.and(all);
}
