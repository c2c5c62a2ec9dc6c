import { type Capture, captureOf, type Root, type Warning } from "@/lib/capture/capture";
import { placeMachines } from "@/lib/capture/machine-pools";
import { InputError } from "@/lib/capture/input-error";
import { assemble, type Assembled } from "./assemble";
import { Collector, type FileReading } from "./collector";
import { isWithin, placeOf } from "./layout";
import { enforce, LIMITS, type Limits } from "./limits";
import type { Bytes } from "./unpack/bytes";
import { type Platform, WEB_PLATFORM } from "./unpack/codecs";
import type { Entry } from "./unpack/entry";
import { Walker } from "./unpack/walk";

/** One file that the user gave, or one file of a folder that they gave. */
export type Input = Entry;

export interface ReadOptions {
  /** Names the Capture. The default comes from the inputs' paths. */
  name?: string;
  /** Files and folders of which something must be readable. Any other file that is not gives a warning. */
  required?: string[];
  limits?: Partial<Limits>;
  platform?: Platform;
  /** It will be added to other input, which may have the NodePools of its Machines. */
  isAddition?: boolean;
  /** Each file that is parsed passes through this, which may hold it back until there is memory for it. */
  pace?: (bytes: Bytes) => Bytes;
}

const MAX_WARNINGS = 200;
const EXPECTED =
  "Expected a must-gather, `oc adm inspect` or `hypershift dump` output, or an Insights archive (a folder, tar, tar.gz, tar.xz or zip); the YAML, JSON or table that `oc get` prints; the output of `oc describe` or `oc adm upgrade`; or a Skewscope Capture.";

function defaultName(inputs: Input[]): string {
  const [first = "input", ...others] = new Set(inputs.map(({ path }) => path.split("/")[0]));
  return others.length > 0 ? `${first} and ${others.length} more` : first;
}

function explain(warnings: Warning[]): string {
  return warnings
    .slice(0, 3)
    .map(({ path, message }) => `${path}: ${message} `)
    .join("");
}

function hasObjects({ objects }: Root): boolean {
  return Object.keys(objects).length > 0;
}

function isUsable(root: Root): boolean {
  return (
    hasObjects(root) || Object.values(root.coverage).some((state) => state === "read" || state === "absent")
  );
}

/** An archive's few empty lists are too small to be compressed, and so can be read where nothing else can. */
function isAllLost(files: FileReading[]): boolean {
  return (
    files.some(({ isUnopened }) => isUnopened) &&
    files.every(({ holds, roots }) => holds !== "text" && holds !== "capture" && !roots.some(hasObjects))
  );
}

function requireReadable(path: string, { files, warnings }: Assembled): void {
  const inside = files.filter((file) => isWithin(file.path, path));
  const problems = warnings.filter((warning) => isWithin(warning.path, path));
  const isBroken =
    inside.some((file) => file.holds === "unreadable") || problems.some((each) => each.truncated);
  if (isAllLost(inside) || (isBroken && !inside.some((file) => file.roots.some(isUsable)))) {
    throw new InputError("unusable_input", explain(problems).trim());
  }
}

function capped(warnings: Warning[], name: string): Warning[] {
  if (warnings.length <= MAX_WARNINGS + 1) return warnings;
  const message = `${warnings.length - MAX_WARNINGS} more warnings are not listed.`;
  return [...warnings.slice(0, MAX_WARNINGS), { path: name, message }];
}

/** Reduces files of any supported form to one Capture. Throws an InputError if they are of no use or past a limit. */
export async function readInputs(inputs: Input[], options: ReadOptions = {}): Promise<Capture> {
  const { name = defaultName(inputs), required = [], platform = WEB_PLATFORM } = options;
  const limits = { ...LIMITS, ...options.limits };
  enforce(limits, "entries", inputs.length, name);
  const collector = new Collector(limits, options.pace);
  const walker = new Walker(collector, platform, limits);
  for (const { path } of inputs) collector.trees.notice(path, placeOf(path), false);
  for (const input of inputs) await walker.visit({ ...input, archives: [] });

  const assembled = assemble(collector);
  const { roots, warnings, files } = assembled;
  const alone = options.isAddition ? { roots, warnings: [] } : placeMachines(roots);
  if (!alone.roots.some(isUsable) || isAllLost(files)) {
    throw new InputError(
      "unusable_input",
      `Nothing usable was found in ${name}. ${explain([...warnings, ...alone.warnings])}${EXPECTED}`,
    );
  }
  for (const path of required) requireReadable(path, assembled);
  const onlyCapture = files.length === 1 && collector.cuts.length === 0 ? files[0]?.capture : undefined;
  return onlyCapture ?? captureOf(name, roots, capped(warnings, name));
}
