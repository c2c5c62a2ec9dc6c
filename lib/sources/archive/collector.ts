// Decides, file by file, how much to read, and keeps what each gave.

import type { Kind } from "@/lib/capture/kinds";
import { RootBuilder } from "@/lib/capture/root-builder";
import type { Found } from "@/lib/sources/paste/lines";
import { folderOf, insightsFile, type Place, placeOf } from "./layout";
import { enforce, type Limits } from "./limits";
import { forbiddenIn, latestTimeIn, startupIn } from "./logs";
import { messagesIn } from "./machine-config-logs";
import { looseRoot, readFile, type Reading, unopened, unrecognised } from "./read-file";
import type { ParseContext } from "./text/documents";
import { QuickYaml } from "./text/quick-yaml";
import { Trees } from "./trees";
import { ByteReader, type Bytes } from "./unpack/bytes";
import type { FoundFile, Visitor } from "./unpack/walk";

export interface FileReading extends Reading {
  path: string;
  archives: string[];
  place: Place;
  modified?: number;
}

/** What a file such as `timestamp` says about the trees at or below its folder. */
export interface Note {
  folder: string;
  capturedAt?: number;
  obfuscated?: boolean;
  forbidden?: Kind[];
}

/** An archive that could not be read to its end. */
export interface Cut {
  path: string;
  archives: string[];
  cause: string;
  lastFile?: string;
}

const HEAD_BYTES = 64 * 1024;
const NOTE_BYTES = 4 * 2 ** 20;
const LOG = /\.log([.-][\w.-]*)?$/;
const LINK =
  "it is a link, and links are not followed. Give what it points to, or copy that in with `cp -rL` or `tar -h --hard-dereference`";
const CI_EVENTS = /(^|\/)events\.json(\.gz)?$/;

function expectedKind(path: string, place: Place): Kind | undefined {
  if (place.role !== "resource") return insightsFile(path)?.kind;
  // An editor's swap file is worth a warning, but says nothing about the kind.
  return /\.(ya?ml|json)$/.test(path) ? place.kind : undefined;
}

export class Collector implements Visitor {
  readonly trees = new Trees();
  readonly files: FileReading[] = [];
  readonly notes: Note[] = [];
  readonly cuts: Cut[] = [];
  readonly #context: ParseContext;
  #lastFile = "";
  #keptObjects = 0;

  constructor(
    private readonly limits: Limits,
    private readonly pace?: (bytes: Bytes) => Bytes,
  ) {
    this.#context = { limits, quickYaml: new QuickYaml(limits) };
  }

  wants(file: FoundFile): boolean {
    const { path, archives } = file;
    const place = placeOf(path);
    this.trees.notice(path, place, archives.length > 0);
    this.#lastFile = path;
    if (place.role === "resource") return place.kind !== undefined;
    if (place.role !== "other") return place.role !== "ignored";
    if (this.trees.isBallast(path) || this.trees.isInsightsExtra(path)) return false;
    const isInTree = this.trees.around(path) !== undefined;
    // CI keeps every event of a run in one large file, and a journal can quote objects.
    if (CI_EVENTS.test(path) && (isInTree || archives.length > 0)) return false;
    if (LOG.test(path) && isInTree) return false;
    if (!LOG.test(path) || archives.length === 0) return true;
    this.#keep(file, unrecognised(path));
    return false;
  }

  wantsArchive({ path }: FoundFile): boolean {
    return !this.trees.ownsArchive(path);
  }

  async read(file: FoundFile, content: ByteReader): Promise<void> {
    const place = placeOf(file.path);
    if (place.role === "resource" || place.role === "other") {
      const paced = this.pace ? new ByteReader(this.pace(content.rest())) : content;
      return this.#keep(file, await readFile(file, paced, this.#context, expectedKind(file.path, place)));
    }
    if (place.role === "machine-config-log")
      return this.#keepFacts(file, await messagesIn(content.rest(), place.pod, file.path));
    const head = new TextDecoder().decode(
      await content.peek(place.role === "gather-log" ? NOTE_BYTES : HEAD_BYTES),
    );
    const folder = folderOf(file.path);
    if (place.role === "timestamp") this.notes.push({ folder, capturedAt: latestTimeIn(head) });
    if (place.role === "watermark") this.notes.push({ folder, obfuscated: true });
    if (place.role === "gather-log") this.notes.push({ folder, forbidden: forbiddenIn(head) });
    if (place.role === "operator-log") this.#keepStartup(file, place, head);
  }

  linked(file: FoundFile): void {
    const place = placeOf(file.path);
    if (place.role === "ignored" || LOG.test(file.path)) return;
    // A link in place of a folder is named like no file of a kind.
    const kind = place.role === "resource" ? place.kind : expectedKind(file.path, place);
    this.#keep(file, unopened(file.path, LINK, kind));
  }

  damaged(file: FoundFile, cause: string, isArchive: boolean): void {
    const { path, archives } = file;
    if (!isArchive) return this.#keep(file, unopened(path, cause, expectedKind(path, placeOf(path))));
    this.cuts.push({ path, archives, cause, lastFile: this.#lastFile === path ? undefined : this.#lastFile });
  }

  #keepStartup(file: FoundFile, { namespace, pod }: { namespace: string; pod: string }, head: string): void {
    const startup = startupIn(head);
    const object = { metadata: { namespace, name: pod }, ...startup };
    if (startup) this.#keepFacts(file, [{ kind: "OperatorStartup", object, source: file.path }]);
  }

  #keepFacts(file: FoundFile, facts: Found[]): void {
    if (facts.length === 0) return;
    const builder = new RootBuilder();
    for (const { kind, object, source } of facts) builder.add(kind, object, source);
    this.#keep(file, { holds: "objects", roots: [looseRoot(builder, file.path)], warnings: [] });
  }

  #keep({ path, archives, modified }: FoundFile, reading: Reading): void {
    this.#keptObjects += reading.warnings.length;
    for (const root of reading.roots) this.#keptObjects += Object.values(root.objects).flat().length;
    enforce(this.limits, "keptObjects", this.#keptObjects, archives[0] ?? path);
    this.files.push({ path, archives, modified, place: placeOf(path), ...reading });
  }
}
