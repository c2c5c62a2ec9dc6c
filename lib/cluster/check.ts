import { digestOf } from "@/lib/capture/digest";
import type { Kept, Kind } from "@/lib/capture/kinds";
import type { Cluster } from "./cluster";

export const SEVERITIES = ["critical", "warning", "info"] as const;

/** The tabs, in order. A key is part of permalinks, so it never changes. */
export const SCREEN_LABELS = {
  versions: "Versions",
  updates: "Updates",
  hashes: "Hashes",
  numa: "NUMA",
  rollouts: "Rollouts",
};
export const SCREENS = Object.keys(SCREEN_LABELS) as Screen[];

export type Severity = (typeof SEVERITIES)[number];
export type Screen = keyof typeof SCREEN_LABELS;

export interface Subject {
  kind: string;
  namespace?: string;
  name: string;
}

export interface Evidence {
  /** What the value is, with its field: "NodePool np-a status.version". */
  label: string;
  /** May have several lines. */
  value: string;
  /** The file, API path or catalogue source. */
  source: string;
}

/** Build the text with the `shell` tag, so that a name from a cluster stays one word. */
export interface Command {
  /** Where to run it. "cluster" is a standalone cluster; "anywhere" needs no login. */
  on: "management" | "guest" | "cluster" | "anywhere";
  text: string;
}

export interface Fault {
  /** Tells this fault from the check's others in one cluster. It makes the id, so it must outlast changes of subjects and severity. */
  cause: string;
  /** A few words that hold for every cluster with this same trouble, so no name or time that is this cluster's own. Without it, `bug`. */
  trait?: string;
  /** A suspected fault is reported as a warning at most. */
  severity: Severity;
  confidence: "confirmed" | "suspected";
  /** At fault. What they were compared with is evidence. */
  subjects: Subject[];
  /** One plain sentence. */
  summary: string;
  /** The safe next step. Text in `backticks` is drawn as code. */
  remedy: string;
  evidence: Evidence[];
  /** Read-only commands that confirm it, or settle a suspicion. */
  commands: Command[];
  /** The upstream bug that this is an instance of, such as "OCPBUGS-42881". */
  bug?: string;
}

/** Why a known finding is put aside, and until when. */
export interface Acknowledged {
  reason: string;
  until: string;
  ticket?: string;
  by?: string;
}

export interface Finding extends Omit<Fault, "cause" | "trait"> {
  id: string;
  /** The check, and after a "/" the fault's trait. It is the same in every cluster. An older stored report lacks it. */
  causeId?: string;
  check: string;
  cluster: string;
  /** The ids of the cluster's findings that directly explain this one. */
  causedBy?: string[];
  /** Only in a fleet: an earlier pull found it, and the latest could not look for it. */
  unchecked?: boolean;
  /** Only from `check --acknowledged`. A stored report never has it. */
  acknowledged?: Acknowledged;
}

export interface Gap {
  /** What could not be checked, and for lack of what. */
  missing: string;
  /** The command that collects it. */
  howToCollect: string;
  on?: Command["on"];
}

export interface Unknown extends Gap {
  check: string;
  cluster: string;
}

export type Outcome = { result: "pass" } | { result: "fail"; fault: Fault } | { result: "unknown"; gap: Gap };

/** A kind that a check reads. A hosted cluster's is the guest's, unless only a management cluster has the kind. */
export type Need =
  | Kind
  | {
      kind: Kind;
      /** The revision of the kind that first kept the fields that the check reads. */
      revision?: number;
      /** For a kind that both sides of a hosted cluster have: the control plane namespace's. */
      inControlPlane?: boolean;
      /** Instead of `oc get` for this kind alone. */
      collect?: Command;
    };

export interface Check<Knowledge = unknown> {
  /** Never changes: links and alerts hold it. Also the name of its page in docs/checks. */
  id: string;
  title: string;
  /** The rule in a sentence or two, shown beside the evidence. */
  rule: string;
  screen: Screen;
  /** Without all of these it cannot pass, and says "cannot tell". None, for a cluster that it does not apply to. */
  needs(cluster: Cluster): Need[];
  /** Gives no outcome for a cluster that the check does not apply to. */
  run(cluster: Cluster, knowledge: Knowledge): Outcome[];
}

export const pass: Outcome = { result: "pass" };

export function fail(fault: Fault): Outcome {
  return { result: "fail", fault };
}

export function unknown(gap: Gap): Outcome {
  return { result: "unknown", gap };
}

/** A pass when there is neither a fault nor a gap. */
export function outcomesOf(faults: Fault[], gaps: (Gap | undefined)[]): Outcome[] {
  const outcomes = [...faults.map(fail), ...gaps.flatMap((gap) => (gap ? [unknown(gap)] : []))];
  return outcomes.length > 0 ? outcomes : [pass];
}

export const FINDING_ID_LENGTH = 16;

/** The same fault has the same id in every snapshot. */
export function findingId(check: string, clusterKey: string, cause: string): string {
  return digestOf(JSON.stringify([check, clusterKey, cause])).slice(0, FINDING_ID_LENGTH);
}

/** Names for a trait, the same in any order. */
export function traitOf(names: string[]): string {
  return [...new Set(names)].sort().join(", ");
}

export function subjectOf(kind: string, { metadata }: Pick<Kept, "metadata">): Subject {
  return { kind, ...(metadata.namespace ? { namespace: metadata.namespace } : {}), name: metadata.name };
}

export function qualifiedName({ namespace, name }: { namespace?: string | null; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** Where to run a command about the cluster's own nodes and objects. */
export function ownApiOf(cluster: Cluster): Command["on"] {
  if (cluster.role === "hosted") return "guest";
  return cluster.role === "management" ? "management" : "cluster";
}

/** Several signs of one cause, the strongest first. It gives the words, and the others add their subjects and proof. */
export function asOneFault(signs: (Fault | undefined)[]): Fault | undefined {
  const faults = signs.filter((fault) => fault !== undefined);
  const distinct = <T>(all: T[]): T[] => [
    ...new Map(all.map((each) => [JSON.stringify(each), each])).values(),
  ];
  return (
    faults[0] && {
      ...faults[0],
      subjects: distinct(faults.flatMap(({ subjects }) => subjects)),
      evidence: distinct(faults.flatMap(({ evidence }) => evidence)),
      commands: distinct(faults.flatMap(({ commands }) => commands)),
    }
  );
}
