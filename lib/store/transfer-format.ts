// A backup is gzipped lines of JSON: a header, batches of rows, and a last line that counts the rows.
import { z } from "zod";

const cellSchema = z.union([
  z.string(),
  z.number(),
  z.null(),
  z.codec(
    z.object({ base64: z.string() }),
    z.custom<Uint8Array>((value) => value instanceof Uint8Array),
    {
      decode: ({ base64 }) => Buffer.from(base64, "base64"),
      encode: (bytes) => ({ base64: Buffer.from(bytes).toString("base64") }),
    },
  ),
]);

const lineSchema = z.union([
  z.object({ table: z.string(), rows: z.array(z.record(z.string(), cellSchema)).min(1) }),
  z.object({ format: z.literal("skewscope-store"), release: z.string(), migrations: z.array(z.string()) }),
  z.object({ totalRows: z.number() }),
]);

export type Line = z.output<typeof lineSchema>;

export function writeLine(line: Line): string {
  return `${JSON.stringify(lineSchema.encode(line))}\n`;
}

export function readLine(text: string): Line {
  return lineSchema.parse(JSON.parse(text));
}
