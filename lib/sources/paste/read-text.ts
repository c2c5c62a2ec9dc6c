import type { Root, Warning } from "@/lib/capture/capture";
import type { Kept, Kind } from "@/lib/capture/kinds";
import { RootBuilder } from "@/lib/capture/root-builder";
import { readAnswers } from "./answers";
import { readConditions } from "./conditions";
import { readDescriptions } from "./describe";
import { type Event, readEvents, type Sighting, sightingsIn } from "./events";
import { readInventory } from "./inventory";
import { type Found, type Line, linesOf, noted, outputsOf, type Reading } from "./lines";
import { nameDaemonsNodes, readLogs } from "./machine-config-log";
import { readOcVersion, readServerVersion } from "./oc-version";
import { readRpmOutput } from "./rpm";
import { readStrays } from "./strays";
import { readTables } from "./tables";
import { readUpgrade } from "./upgrade";
import { readUpgradeStatus } from "./upgrade-status";

function lineOf({ found, warnings }: Reading): number {
  return Number(/\d+$/.exec(found[0]?.source ?? warnings[0]?.path ?? "")?.[0] ?? 0);
}

/** Each reader takes its lines away from the later ones, so that a message which quotes a log is not read as one. */
function readingsOf(lines: Line[], sightings: Sighting[]): Reading[] {
  const left = (): Line[] => lines.filter((line) => !line.isTaken);
  const outputs = [readDescriptions, readUpgradeStatus, readUpgrade, readTables, readConditions].flatMap(
    (read) => read(left()),
  );
  const found = outputs.flatMap((reading) => reading.found);
  return [
    // Of two accounts of an object the later counts, and this one says least.
    ...readServerVersion(left()),
    ...outputs.sort((a, b) => lineOf(a) - lineOf(b)),
    ...readEvents(sightings.concat(sightingsIn(left(), found)), found),
    ...readAnswers(left()),
    ...readLogs(left()),
    readRpmOutput(lines),
    readOcVersion(lines),
    readInventory(lines),
  ];
}

/** The outputs of oc of which no reader took a line. */
function unreadOutputs(lines: Line[]): Reading[] {
  return outputsOf(lines).flatMap(({ command, lines: output }) => {
    const [first] = output;
    if (!first || !command?.showsOutput || !command.verb || output.some((line) => line.isTaken)) return [];
    const what =
      command.verb === "logs" ? "" : (/^[a-z][\w.-]{0,80}$/i.exec(command.resources[0] ?? "")?.[0] ?? "");
    const name = `oc ${command.verb} ${what}`.trim();
    const advice = ["get", "describe"].includes(command.verb)
      ? " Add the whole objects, from `oc get -o yaml`."
      : command.verb === "logs"
        ? " Of logs, it reads only the machine-config daemon's and controller's."
        : "";
    return [
      noted(
        first,
        `This output of \`${name}\` was not used, because it is in no form that Skewscope reads.${advice}`,
      ),
    ];
  });
}

/** A table may lack the namespace that a description of the same object shows. */
function shareNamespaces(found: Found[]): void {
  const all = found.map(({ kind, object }) => {
    const { metadata } = object as Pick<Kept, "metadata">;
    return { metadata, key: `${kind}/${metadata.name}` };
  });
  const known = new Map(
    all.flatMap(({ key, metadata }) => (metadata.namespace ? [[key, metadata.namespace]] : [])),
  );
  for (const { key, metadata } of all) metadata.namespace ??= known.get(key);
}

/**
 * Reads what people put in tickets and chat: the output of oc and `rpm -q`, logs and inventories, in any mix.
 * `events` are those that stood in it as YAML or JSON.
 * Null when it holds none of them. With warnings but no roots, it was recognised and could not be read.
 * `leftOut` has the kinds of which an object or a row was seen, and could not be read.
 */
export function readText(
  text: string,
  path: string,
  events: Event[] = [],
): { roots: Root[]; warnings: Warning[]; leftOut?: Kind[] } | null {
  const lines = linesOf(text, path);
  const readings = readingsOf(
    lines,
    events.map((event) => ({ event, source: path })),
  ).concat(unreadOutputs(lines));
  shareNamespaces(readings.flatMap((reading) => reading.found));
  const namesKubeconfigs = readings.some(({ command }) => command?.kubeconfig);
  const roots: Root[] = [];
  const warnings = readings.flatMap(({ found, warnings, command, isSample, coverage }) => {
    const builder = new RootBuilder();
    for (const { kind, object, source } of found) builder.add(kind, object, source);
    const kubeconfig = namesKubeconfigs && command ? { kubeconfig: command.kubeconfig ?? "" } : {};
    const root = builder.build({ path, layout: "loose", capturedAt: null, ...kubeconfig });
    const isAnswer = Object.values(coverage ?? {}).some((state) => state !== "unreadable");
    if (found.length > 0 || isAnswer)
      roots.push({ ...root, coverage: { ...(!isSample && root.coverage), ...coverage } });
    return [...warnings, ...builder.warnings];
  });
  nameDaemonsNodes(roots);
  const strays = readStrays(lines, readings);
  if (strays.length === 0) return roots.length > 0 || warnings.length > 0 ? { roots, warnings } : null;
  return {
    roots,
    warnings: warnings.concat(strays.flatMap((stray) => stray.warnings)),
    leftOut: [...new Set(strays.flatMap(({ coverage = {} }) => Object.keys(coverage) as Kind[]))],
  };
}
