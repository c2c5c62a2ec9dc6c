import { z } from "zod";
import { isKind, KIND_NAMES, KINDS, type Kept, type Kind, type Objects } from "./kinds";
import { atMostCurrent } from "./revisions";

export const CAPTURE_FORMAT = "skewscope-capture";
export const CAPTURE_FORMAT_VERSION = 1;

/** "absent" means that the cluster does not serve the kind. A kind with no entry was not collected. */
const coverageState = z.enum(["read", "absent", "forbidden", "unreadable"]);

const knownCoverage = z.partialRecord(z.enum(KIND_NAMES), coverageState);

/** Drops the kinds that only a newer Skewscope knows, which its Captures and its stored reports list. */
export const coverageSchema = z
  .record(z.string(), z.unknown())
  .transform((all) => Object.fromEntries(Object.entries(all).filter(([kind]) => isKind(kind))))
  .pipe(knownCoverage as z.ZodType<z.output<typeof knownCoverage>, Record<string, unknown>>);

function keptList(kind: Kind): z.ZodType {
  const { schema, keeps = () => true } = KINDS[kind];
  return z
    .array(schema)
    .transform((all: Kept[]) => all.filter((object) => keeps(object.metadata)))
    .optional();
}

const objectsSchema = z.object(Object.fromEntries(KIND_NAMES.map((kind) => [kind, keptList(kind)])));

/** What one API server held: an inspect tree, an Insights archive, a live pull, or one loose file. */
const rootSchema = z.object({
  path: z.string(),
  /** A "loose" file or paste does not say which cluster it is from, and may mix management and guest objects. */
  layout: z.enum(["inspect", "insights", "gather-extra", "live", "loose"]),
  /** The HostedCluster's name, for the `hostedcluster-<name>` folder of a dump. */
  guestOf: z.string().optional(),
  /** The kubeconfig that a pasted command named. Empty for the default one, in a paste that also names others. */
  kubeconfig: z.string().optional(),
  /** What an earlier pull found, in a pull that could not list the objects that say which clusters these are. */
  knownAs: z
    .object({
      clusterId: z.string().optional(),
      /** Of a cluster that has no id. */
      key: z.string().optional(),
      /** Cluster ids, by the HostedCluster's `namespace/name`. */
      hosted: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
  /** must-gather-clean changed names and addresses, so no hash can be recomputed. */
  obfuscated: z.boolean().optional(),
  /** Null when the input does not state it. */
  capturedAt: z.iso.datetime().nullable(),
  coverage: coverageSchema,
  /** Of each kind's kept fields. The first release wrote none. */
  revisions: z.record(z.string(), z.int().min(1)).transform(atMostCurrent).optional(),
  objects: objectsSchema as z.ZodType as z.ZodType<Partial<Objects>>,
});

export const warningSchema = z.object({
  path: z.string(),
  message: z.string(),
  /** The input ended early, so anything may be missing. */
  truncated: z.boolean().optional(),
});

/** Parsing also reduces, so a Capture from elsewhere holds no more than one made here. */
export const captureSchema = z.object({
  format: z.literal(CAPTURE_FORMAT),
  formatVersion: z.literal(CAPTURE_FORMAT_VERSION),
  /** The file's or the kubeconfig context's name. */
  name: z.string(),
  roots: z.array(rootSchema),
  warnings: z.array(warningSchema),
});

export type Capture = z.output<typeof captureSchema>;
export type Root = z.output<typeof rootSchema>;
export type Warning = z.output<typeof warningSchema>;
export type CoverageState = z.output<typeof coverageState>;
export type Coverage = Root["coverage"];

export function captureOf(name: string, roots: Root[], warnings: Warning[] = []): Capture {
  return { format: CAPTURE_FORMAT, formatVersion: CAPTURE_FORMAT_VERSION, name, roots, warnings };
}
