import type { ClusterState, FindingSummary } from "./cluster-state";
import { type ComparedFinding, compareFindings } from "./compare";
import { type Change, change } from "./compare-clusters";

export interface Moment {
  snapshotId: string;
  capturedAt: string | null;
  live: boolean;
  /** Null: its source no longer has the cluster. */
  state: ClusterState | null;
}

/** A snapshot in which something changed, with those after it in which nothing did. */
export interface TimelineEntry extends Omit<Moment, "state"> {
  event: "first" | "changed" | "gone";
  /** The snapshot just before it. */
  previousId: string | null;
  /** What is new, fixed, no longer collected, or of another severity. */
  findings: ComparedFinding[];
  changes: Change[];
  open: number;
  /** How many checks could not tell. */
  unchecked: number;
  unchanged: { count: number; lastId: string; until: string | null } | null;
}

/** Carries over what a snapshot did not collect, so that it does not come back as news. */
function remembering(
  known: ClusterState | undefined,
  state: ClusterState,
  unseen: FindingSummary[],
): ClusterState {
  const versions = new Map(
    [...(known?.pools ?? []), ...state.pools]
      .filter(({ version }) => version)
      .map((pool) => [pool.name, pool]),
  );
  return {
    ...state,
    version: state.version ?? known?.version ?? null,
    operator: state.operator ?? known?.operator ?? null,
    pools: [...versions.values()],
    findings: [...state.findings, ...unseen],
  };
}

function versionChanges(known: ClusterState | undefined, state: ClusterState): Change[] {
  const versionOf = (name: string): string | null | undefined =>
    known?.pools.find((pool) => pool.name === name)?.version;
  return [
    ...change("versions", "Control plane", [known?.version, state.version]),
    ...change("versions", "HyperShift Operator", [known?.operator, state.operator]),
    ...state.pools.flatMap(({ name, version }) =>
      change("versions", `Pool ${name}`, [versionOf(name), version]),
    ),
  ].filter(({ after }) => after !== null);
}

/** Takes the oldest first, and gives the newest first. */
export function timelineOf(moments: Moment[]): TimelineEntry[] {
  const entries: TimelineEntry[] = [];
  let known: ClusterState | undefined;
  let unseen: FindingSummary[] = [];
  for (const [index, { state, ...moment }] of moments.entries()) {
    const entry = { ...moment, previousId: moments[index - 1]?.snapshotId ?? null, unchanged: null };
    if (!state) {
      entries.push({ ...entry, event: "gone", findings: [], changes: [], open: 0, unchecked: 0 });
      continue;
    }
    const compared = compareFindings(known, state);
    const wasUnseen = (id: string): boolean => unseen.some((finding) => finding.id === id);
    const findings = compared.filter(({ id, outcome, was }) => {
      if (outcome === "unchanged") return was !== undefined || wasUnseen(id);
      return outcome !== "not-collected" || !wasUnseen(id);
    });
    const changes = versionChanges(known, state);
    const last = entries.at(-1);
    const unchecked = state.undecided.length;
    if (
      last &&
      last.event !== "gone" &&
      last.unchecked === unchecked &&
      findings.length + changes.length === 0
    )
      last.unchanged = {
        count: (last.unchanged?.count ?? 0) + 1,
        lastId: moment.snapshotId,
        until: moment.capturedAt,
      };
    else
      entries.push({
        ...entry,
        event: last ? "changed" : "first",
        findings,
        changes,
        open: state.findings.length,
        unchecked,
      });

    const isUnseen = ({ id }: FindingSummary): boolean =>
      compared.some((each) => each.id === id && each.outcome === "not-collected");
    unseen = known?.findings.filter(isUnseen) ?? [];
    known = remembering(known, state, unseen);
  }
  return entries.reverse();
}
