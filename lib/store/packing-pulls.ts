// Cuts a pull's Capture and report into pieces, such that the next pull has the same pieces wherever nothing changed.
// A cut depends on what stands beside it, never on an offset, which one added object would shift for all that follow.
import { createHash, randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { crc32, gunzip, gzip, gzipSync } from "node:zlib";
import type { Capture } from "@/lib/capture/capture";
import type { Kept } from "@/lib/capture/kinds";
import type { Report } from "@/lib/report/report";
import { digestOfPiece, type PackedCapture, type Piece, type ReportInPieces, VOLATILE } from "./packing";

/** In characters. Smaller pieces compress worse and lengthen each list, and larger ones are stored again for less. */
const USUAL_LENGTH = { namespaces: 16_000, withinNamespace: 512_000, report: 32_000 };

/** True about once in every `usual` characters, and always for the same names. */
const endsPiece = (name: string, length: number, usual: number): boolean =>
  crc32(name) / 2 ** 32 < length / usual;

/** Objects are sorted by namespace. A large namespace has pieces of its own, and small ones share one. */
function* textsOfList(objects: Kept[]): Generator<string> {
  let [text, namespaceLength] = ["", 0];
  for (const [index, object] of objects.entries()) {
    const next = objects[index + 1];
    const json = JSON.stringify(object) + (next ? "," : "");
    const { name, namespace } = object.metadata;
    text += json;
    namespaceLength += json.length;
    const isLast = !namespace || next?.metadata.namespace !== namespace;
    const ends = isLast
      ? endsPiece(namespace ?? name, namespaceLength, USUAL_LENGTH.namespaces)
      : endsPiece(`${namespace}/${name}`, json.length, USUAL_LENGTH.withinNamespace);
    if (isLast) namespaceLength = 0;
    if (!ends && next) continue;
    yield text;
    text = "";
  }
}

/** Joined, these are `JSON.stringify(capture)`. */
function* textsOf(capture: Capture): Generator<string> {
  const mark = randomUUID();
  const lists = capture.roots.flatMap(({ objects }): Kept[][] => Object.values(objects).filter(Boolean));
  const marked = new Set<unknown>(lists);
  const frame = JSON.stringify(capture, (_, value: unknown) => (marked.has(value) ? [mark] : value));
  for (const [index, text] of frame.split(`"${mark}"`).entries()) {
    yield text;
    yield* textsOfList(lists[index] ?? []);
  }
}

// It moves whenever a controller touches a field that is not kept, so it would make most pieces new at every pull.
const RESOURCE_VERSION = /"resourceVersion":"[^"\\]*"/g;

/** As `packCapture`, with the same digest. */
export function packPulledCapture(capture: Capture): PackedCapture {
  const whole = createHash("sha256");
  const pieces = Array.from(textsOf(capture), (text) => {
    const steady = text.replace(RESOURCE_VERSION, "");
    whole.update(steady.replace(VOLATILE, ""));
    // A copy, since a short result of zlib's keeps all of its larger buffer.
    return { digest: digestOfPiece(steady), body: new Uint8Array(gzipSync(text)) };
  });
  return {
    digest: whole.digest("hex"),
    body: Buffer.concat(pieces.map(({ body }) => body)),
    rootTimes: capture.roots.map((root) => root.capturedAt),
    pieces,
  };
}

// What moves in a report while its clusters stand still: the time, and how long things have lasted.
const MOVING = /"capturedAt":"[^"\\]*"|"minutes":\d+|\b\d{1,9} (?:minute|hour|day)s?\b/g;
/** JSON text never holds one. */
const BLANK = "\0";

export function cutReport(report: Report): ReportInPieces {
  const values: string[] = [];
  const form = JSON.stringify(report).replace(MOVING, (value) => (values.push(value), BLANK));
  const pieces: Piece[] = [];
  let text = "";
  // Each cluster starts with its key, and each finding with its id.
  const entries = form.split(/(?=\{"(?:key|id)":)/);
  for (const [index, entry] of entries.entries()) {
    text += entry;
    if (index < entries.length - 1 && !endsPiece(entry.slice(0, 48), entry.length, USUAL_LENGTH.report))
      continue;
    pieces.push({ digest: digestOfPiece(text), body: new Uint8Array(gzipSync(text)) });
    text = "";
  }
  return { pieces, blanks: gzipSync(values.join(BLANK)) };
}

/** The gzipped JSON of the report that was cut. It is for the serving thread, so zlib runs on others. */
export async function fillReport(form: Uint8Array, blanks: Uint8Array): Promise<Uint8Array> {
  const split = async (packed: Uint8Array): Promise<string[]> =>
    (await promisify(gunzip)(packed)).toString().split(BLANK);
  const [texts, values] = await Promise.all([split(form), split(blanks)]);
  return promisify(gzip)(texts.map((text, index) => text + (values[index] ?? "")).join(""), { level: 1 });
}
