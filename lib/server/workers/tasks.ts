// Everything that parses or analyses. These run in worker threads, so that they never hold up a page.
import { buildFleet } from "@/lib/fleet/build-fleet";
import type { Fleet } from "@/lib/fleet/cluster";
import { type Preflight, preflight, type PreflightTarget } from "@/lib/hashes/preflight";
import { tableAtVersion } from "@/lib/mcs-hash/builds";
import { analyse, analysedWith } from "@/lib/report/analyse";
import { type Knowledge, type KnowledgeFiles, knowledgeWith } from "@/lib/report/knowledge";
import type { Report } from "@/lib/report/report";
import { type ViewPage, viewPage, type ViewQuery } from "@/lib/report/views";
import { readStream } from "@/lib/sources/archive/node/read";
import {
  packCapture,
  type PackedCapture,
  type PackedReport,
  packReport,
  unpackCapture,
} from "@/lib/store/packing";
import { pullTask } from "../pulls/task";

/** All that a report depends on. */
export interface Material {
  captures: PackedCapture[];
  files: KnowledgeFiles;
}

interface Analysis {
  key: string;
  fleet: Fleet;
  knowledge: Knowledge;
  report: Report;
}

// A reader moves between the screens of one snapshot, so the last analysis is kept.
let last: Analysis | undefined;

export function analysisOf({ captures, files }: Material): Analysis {
  const knowledge = knowledgeWith(files);
  const key = JSON.stringify([
    captures.map(({ digest, rootTimes }) => [digest, rootTimes]),
    analysedWith(knowledge),
  ]);
  if (last?.key === key) return last;
  last = undefined;
  const fleet = buildFleet(captures.map(unpackCapture));
  return (last = { key, fleet, knowledge, report: analyse(fleet, knowledge) });
}

export const TASKS = {
  async read({ body, name }: { body: ReadableStream<Uint8Array>; name: string }): Promise<PackedCapture> {
    return packCapture(await readStream(body, name));
  },

  pull: pullTask,

  report(material: Material): PackedReport {
    return packReport(analysisOf(material).report);
  },

  view({ query, ...material }: Material & { query: ViewQuery }): ViewPage {
    const { fleet, report, knowledge } = analysisOf(material);
    return viewPage(fleet, report, knowledge, query);
  },

  /** `builds` is the version of the build table that a permalink was made with. */
  preflight({
    target,
    builds,
    ...material
  }: Material & { target: PreflightTarget; builds?: string }): Preflight {
    const { fleet, knowledge } = analysisOf(material);
    const pinned = builds === undefined ? undefined : tableAtVersion(material.files.builds, builds);
    return preflight(fleet, target, pinned ?? knowledge.builds);
  },
};
