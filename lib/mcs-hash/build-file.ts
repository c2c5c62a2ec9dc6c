import { z } from "zod";
import type { Build } from "./builds";
import { LayoutPacker, SCALARS, unpackStructs, unpackType } from "./layout";

/** Upstream's largest layout unfolds to about 400 fields. */
const MAX_FIELDS = 20_000;
const MAX_STRUCTS = 2_000;

const type = z.string().regex(new RegExp(`^(\\*|\\[\\]|map\\[string\\]){0,4}(${SCALARS.join("|")}|#\\d+)$`));
const tag = z.string().regex(/^[\w.$/-]+(,omitempty)?(,omitzero)?$/);
const label = z.string().regex(/^[A-Za-z0-9][\w.+/-]{0,99}$/, "must be letters, digits and . _ + / -");

const shape = z.object({
  format: z.literal("skewscope-builds/1"),
  structs: z.array(z.array(z.tuple([tag, type]))).max(MAX_STRUCTS),
  builds: z
    .array(
      z.object({
        id: label,
        date: z.iso.date(),
        layout: type,
        mapper: z.boolean(),
        shortEscapes: z.boolean(),
        omitzero: z.boolean(),
        tags: z.array(label),
        branches: z.array(label).optional(),
        releases: z.array(z.string().regex(/^\d+\.\d+$/)),
        commits: z.array(z.string().regex(/^[0-9a-f]{12}$/)),
      }),
    )
    .min(1)
    .max(200),
});

export type BuildFile = z.infer<typeof shape>;

/** Every struct must name only earlier ones and unfold to a sane size, or encoding it would never end. */
function isWellFounded({ structs, builds }: BuildFile): boolean {
  const sizes: number[] = [];
  const sizeOf = (type: string): number =>
    type.includes("#") ? (sizes[Number(type.split("#")[1])] ?? Infinity) : 0;
  for (const fields of structs) sizes.push(fields.reduce((sum, [, type]) => sum + 1 + sizeOf(type), 0));
  return [...sizes, ...builds.map((build) => sizeOf(build.layout))].every((size) => size <= MAX_FIELDS);
}

/** What `skewscope builds add` writes. The bundled table is such a file too. */
export const buildFileSchema = shape.refine(
  isWellFounded,
  `A layout names a struct that is not defined before it, or has over ${MAX_FIELDS} fields`,
);

export function unpackBuilds(file: BuildFile): Build[] {
  const structs = unpackStructs(file.structs);
  return file.builds.map((build) => ({ ...build, layout: unpackType(build.layout, structs) }));
}

export function packBuilds(builds: Build[]): BuildFile {
  const packer = new LayoutPacker();
  const packed = builds.map((build) => ({ ...build, layout: packer.pack(build.layout) }));
  return { format: "skewscope-builds/1", structs: packer.structs, builds: packed };
}

/** One struct or build a line, so that a refresh makes a readable diff. */
export function printBuildFile({ format, structs, builds }: BuildFile): string {
  const lines = (rows: object[]): string => rows.map((row) => JSON.stringify(row)).join(",\n");
  return `{"format":"${format}",\n"structs":[\n${lines(structs)}\n],\n"builds":[\n${lines(builds)}\n]}\n`;
}
