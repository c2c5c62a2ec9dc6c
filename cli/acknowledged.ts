import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { counted, listed } from "@/lib/cluster/wording";
import { type Entry, MAX_FILE_BYTES, readEntries } from "@/lib/report/acknowledgement-file";
import type { Report } from "@/lib/report/report";
import { printWarnings } from "./terminal";

export async function readAcknowledged(path: string): Promise<Entry[]> {
  try {
    // One byte past the limit is enough to refuse the file.
    const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES }));
    if (bytes.length > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
    return readEntries(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new Error(`--acknowledged ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** A fleet's file has many entries for other clusters, so those that match nothing share one line. */
export function printUnused({ unusedAcknowledgements: unused = [] }: Report): void {
  const unmatched = unused.filter(({ why }) => why === "unmatched").map(({ id }) => id);
  const messages = unused.filter(({ why }) => why !== "unmatched").map(({ message }) => message);
  if (unmatched.length > 0)
    messages.push(
      `${counted(unmatched.length, "entry matches", "entries match")} no finding: ${listed(unmatched, 10)}.`,
    );
  printWarnings(messages.map((message) => ({ path: "--acknowledged", message })));
}
