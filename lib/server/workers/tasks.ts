// Everything that parses or analyses. These run in worker threads, so that they never hold up a page.
import type { MessagePort } from "node:worker_threads";
import { type Side, sideOf } from "@/lib/configs/diff";
import { joinCaptures } from "@/lib/cluster/join-captures";
import type { Finding } from "@/lib/cluster/check";
import type { ClusterSet } from "@/lib/cluster/cluster";
import { releaseImagesOf } from "@/lib/cluster/release-images";
import type { Proposal, ProposalOf } from "@/lib/capture/proposal";
import { type ConfigPreflight, configPreflight } from "@/lib/planning/config-preflight";
import type { PlanPart } from "@/lib/planning/plan/model";
import { type Preflight, preflight } from "@/lib/planning/preflight";
import type { PreflightTarget } from "@/lib/planning/preflight-target";
import { type GivenProposal, readProposal } from "@/lib/sources/proposal/read";
import { rankClusters, type Reanalysis } from "@/lib/history/screen-ranks";
import type { FirstReport } from "@/lib/history/snapshots";
import { type ClusterSummary, summariseClusters } from "@/lib/history/summaries";
import { tableAtVersion } from "@/lib/mcs-hash/builds";
import { analyse, analysedWith } from "@/lib/report/analyse";
import { compareReports, type Comparison } from "@/lib/report/compare";
import { drawingsOf } from "@/lib/report/drawings";
import { type Knowledge, type KnowledgeFiles, knowledgeWith } from "@/lib/report/knowledge";
import { type FleetMarks, mergeReports, reportOn, withFleetMarks } from "@/lib/report/merge";
import type { ListedGroup } from "@/lib/report/nodes/groups";
import { planPart } from "@/lib/report/plan";
import type { Report } from "@/lib/report/report";
import { linkedTo } from "@/lib/report/stories";
import {
  type ClusterHeading,
  groupsFound,
  headingOf,
  type ViewPage,
  viewPage,
  type ViewQuery,
} from "@/lib/report/views";
import { readStream } from "@/lib/sources/archive/node/read";
import type { Ranking } from "@/lib/store/fleet/screen-ranks";
import {
  packCapture,
  type PackedCapture,
  type PackedReport,
  packReport,
  unpackCapture,
  unpackReport,
} from "@/lib/store/packing";
import { cutReport, packPulledCapture } from "@/lib/store/packing-pulls";
import type { Snapshot } from "@/lib/store/snapshots";
import { pullTask } from "../jobs/pulls/task";
import { EXPORT_TASKS } from "./export-tasks";
import { onFailure } from "./failures";
import { returnMemory } from "./garbage";
import { pacedBy } from "./pacing";

/** All that a report depends on. */
export interface AnalysisInput {
  captures: PackedCapture[];
  files: KnowledgeFiles;
  /** The keys of the clusters to report on, if not all of them. */
  only?: string[];
}

interface Analysis {
  joined: ClusterSet;
  knowledge: Knowledge;
  report: Report;
}

interface Loaded {
  key: string;
  joined: ClusterSet;
  report?: Report;
}

// A reader moves between the screens of one snapshot, so the last one is kept.
let last: Loaded | undefined;

function load({ captures }: AnalysisInput, knowledge: Knowledge): Loaded {
  const key = JSON.stringify([
    captures.map(({ digest, rootTimes }) => [digest, rootTimes]),
    analysedWith(knowledge),
  ]);
  if (last?.key !== key) {
    last = undefined;
    last = { key, joined: joinCaptures(captures.map(unpackCapture)) };
  }
  return last;
}

function narrowed(joined: ClusterSet, only: string[] | undefined): ClusterSet {
  const wanted = new Set(only);
  return only ? { ...joined, clusters: joined.clusters.filter(({ key }) => wanted.has(key)) } : joined;
}

function analysisOf(input: AnalysisInput): Analysis {
  const knowledge = knowledgeWith(input.files);
  const loaded = load(input, knowledge);
  const joined = narrowed(loaded.joined, input.only);
  const run = (): Report => analyse(joined, knowledge, { onFailure });
  const report = input.only ? run() : (loaded.report ??= run());
  return { joined, knowledge, report };
}

function rankingOf({ joined, report, knowledge }: Analysis): Ranking {
  const drawings = drawingsOf(joined, report, knowledge, onFailure);
  return rankClusters(report, (key) => drawings.get(key) ?? {});
}

function summariesOf({ joined, report }: Analysis): ClusterSummary[] {
  return summariseClusters(report, new Map(joined.clusters.map((each) => [each.key, releaseImagesOf(each)])));
}

export const TASKS = {
  async read({
    body,
    name,
    isAddition,
    fileBytes,
    memory,
  }: {
    body: ReadableStream<Uint8Array>;
    name: string;
    isAddition?: boolean;
    fileBytes?: number;
    /** Grants memory as the upload is read. */
    memory?: MessagePort;
  }): Promise<PackedCapture> {
    const [limits, pace] = [fileBytes ? { fileBytes } : {}, memory && pacedBy(memory)];
    const capture = await readStream(body, name, { isAddition, limits, pace });
    // Packing copies the Capture several times, so the text and its parse have to go first.
    returnMemory();
    return packCapture(capture);
  },

  pull: pullTask,

  /** A guest's Capture waits whole for its host's pull. */
  cutCapture(whole: PackedCapture): PackedCapture {
    return packPulledCapture(unpackCapture(whole));
  },

  ...EXPORT_TASKS,

  report(input: AnalysisInput): PackedReport {
    return packReport(analysisOf(input).report);
  },

  /** The report, with what the fleet keeps of each cluster. */
  firstReport({ kind, ...input }: AnalysisInput & { kind?: Snapshot["kind"] }): FirstReport {
    const analysis = analysisOf(input);
    // Frees the clusters at once: after a pull nobody opens its screens, and the next pull needs the memory.
    last = undefined;
    const cut = kind === "pull" ? cutReport(analysis.report) : undefined;
    return {
      ...packReport(analysis.report),
      cut,
      clusters: summariesOf(analysis),
      ranking: rankingOf(analysis),
    };
  },

  rank(input: AnalysisInput): Reanalysis {
    const analysis = analysisOf(input);
    return { ...rankingOf(analysis), clusters: summariesOf(analysis) };
  },

  merge({
    parts,
    files,
    unchecked,
    ...marks
  }: Omit<FleetMarks, "unchecked"> & {
    parts: { report: Uint8Array; keys: string[] }[];
    unchecked: { report: Uint8Array; ids: string[] }[];
    files: KnowledgeFiles;
  }): PackedReport {
    const reports = parts.map(({ report, keys }) => reportOn(unpackReport(report), keys));
    const earlier = unchecked.map(({ report, ids }) => ({ report: unpackReport(report), ids }));
    const merged = mergeReports(reports, analysedWith(knowledgeWith(files)));
    return packReport(withFleetMarks(merged, { ...marks, unchecked: earlier }));
  },

  finding({
    report,
    id,
  }: {
    report: Uint8Array;
    id: string;
  }): { finding: Finding; cluster: ClusterHeading; linked: Finding[] } | undefined {
    const { findings, clusters } = unpackReport(report);
    const finding = findings.find((each) => each.id === id);
    const cluster = clusters.find(({ key }) => key === finding?.cluster);
    return (
      finding && cluster && { finding, cluster: headingOf(cluster), linked: linkedTo([finding], findings) }
    );
  },

  compare({
    earlier,
    later,
    cluster,
  }: {
    earlier: Uint8Array;
    later: Uint8Array;
    cluster?: string;
  }): Comparison {
    return compareReports(unpackReport(earlier), unpackReport(later), cluster);
  },

  configSide({
    cluster,
    name,
    ...input
  }: AnalysisInput & { cluster: string; name: string }): Side | undefined {
    const found = load(input, knowledgeWith(input.files)).joined.clusters.find(({ key }) => key === cluster);
    return found && sideOf(found, name);
  },

  nodeGroups({
    filters,
    ...input
  }: AnalysisInput & { filters: Pick<ViewQuery, "cluster" | "q"> }): ListedGroup[] {
    const { joined, report } = analysisOf(input);
    return groupsFound(joined, report, filters);
  },

  view({ query, ...input }: AnalysisInput & { query: ViewQuery }): ViewPage {
    const { joined, report, knowledge } = analysisOf(input);
    return viewPage(joined, report, knowledge, query, onFailure);
  },

  /** `builds` is the version of the build table that a permalink was made with. */
  preflight({
    target,
    builds,
    edits,
    ...input
  }: AnalysisInput & {
    target: PreflightTarget;
    builds?: string;
    edits?: ProposalOf<"HostedCluster">;
  }): Preflight {
    const knowledge = knowledgeWith(input.files);
    const joined = narrowed(load(input, knowledge).joined, input.only);
    const pinned = builds === undefined ? undefined : tableAtVersion(input.files.builds, builds);
    return preflight(joined, target, pinned ?? knowledge.builds, edits);
  },

  configPreflight({
    proposal,
    ...input
  }: AnalysisInput & { proposal: ProposalOf<"MachineConfig"> }): ConfigPreflight {
    return configPreflight(narrowed(load(input, knowledgeWith(input.files)).joined, input.only), proposal);
  },

  plan({ to, ...input }: AnalysisInput & { to: string }): PlanPart {
    const knowledge = knowledgeWith(input.files);
    return planPart(narrowed(load(input, knowledge).joined, input.only), to, knowledge, onFailure);
  },

  proposal(given: GivenProposal): Proposal {
    return readProposal(given);
  },
};
