import { z } from "zod";
import { coverageSchema, warningSchema } from "@/lib/capture/capture";
import { SEVERITIES } from "@/lib/cluster/check";
import type { Report } from "@/lib/report/report";
import { PHASES, UPDATE_STATES } from "@/lib/updates/summary";

const text = z.string();
const textOrNull = text.nullable();
const where = z.enum(["management", "guest", "cluster", "anywhere"]).describe("Where to run the command");

export const updateSchema = z
  .object({
    from: textOrNull,
    target: text.describe('"unknown" if the input shows an update without its release'),
    startedAt: textOrNull,
    operators: z
      .object({ updated: z.number(), updating: z.array(text), waiting: z.number() })
      .nullable()
      .describe("The release's own operators. Null unless all of them were collected"),
    stage: z.enum(["install", "control-plane", "pools"]),
    minutes: z.number().nullable().describe("How long it had taken at the time of the capture"),
    nodes: z
      .object({ updated: z.number(), total: z.number() })
      .nullable()
      .describe("The nodes whose phase is known"),
  })
  .meta({ id: "Update" });

export const operatorTagsShape = {
  operatorTag: text.optional().describe("The HyperShift Operator's tag, if that is known"),
  operatorLike: z
    .array(text)
    .optional()
    .describe("For a commit with no known tag: the tags that hash as it does"),
};

export const clusterSchema = z
  .object({
    key: text.describe("The same in every snapshot, if the cluster has an id"),
    name: text,
    namespace: textOrNull,
    clusterId: textOrNull,
    infraId: textOrNull,
    managementKey: textOrNull,
    role: z.enum(["standalone", "management", "hosted", "unknown"]),
    version: textOrNull,
    capturedAt: textOrNull,
    capturedAtIsEstimate: z.boolean(),
    pools: z.array(
      z.object({
        kind: z.enum(["NodePool", "MachineConfigPool"]),
        name: text,
        version: textOrNull,
        requested: textOrNull.optional().describe("The release that its spec asks for"),
        nodeCount: z
          .number()
          .nullable()
          .optional()
          .describe("Its nodes, collected or not. Null when nothing says"),
        config: text.optional().describe("The hash of the configuration that a NodePool has rolled out"),
      }),
    ),
    nodes: z.array(
      z.object({
        name: text,
        pool: textOrNull,
        kubelet: textOrNull,
        osImage: textOrNull,
        kernel: textOrNull,
        runtime: textOrNull,
        release: textOrNull.optional().describe("The release that it was last given"),
        config: text.optional().describe("The rendered config that it is on"),
        phase: z.enum(PHASES).nullable().optional().describe("In the cluster's update"),
      }),
    ),
    update: updateSchema
      .nullable()
      .optional()
      .describe(
        "Null unless the control plane or a pool is on its way to a release. An older stored report lacks it, and phase and updateState too",
      ),
    updateState: z
      .enum(UPDATE_STATES)
      .optional()
      .describe("Also covers a pool that only rolls out a new configuration"),
    stale: z.boolean().optional().describe("Only in a frozen fleet: no recent pull had read it"),
    old: z
      .boolean()
      .optional()
      .describe("Only in a frozen fleet that has pulled clusters: it is an old upload"),
    uncollectedNodes: z
      .number()
      .optional()
      .describe("How many more nodes its pools or Machines count than `nodes` lists"),
    workloads: z
      .array(text)
      .optional()
      .describe(
        "The Deployments and StatefulSets in the input, as namespace/name. Left out for a pull, which has them all",
      ),
    coverage: coverageSchema.describe("A kind with no entry was not collected"),
    controlPlaneCoverage: coverageSchema.optional(),
    controlPlane: z
      .object({
        namespace: textOrNull,
        availabilityPolicy: textOrNull,
        operator: textOrNull,
        ...operatorTagsShape,
        version: textOrNull
          .optional()
          .describe("Its own release, which is ahead of the cluster's during an update"),
        hashes: z.object({ operator: z.array(text), controlPlane: z.array(text) }),
      })
      .optional(),
    passed: z.array(text).describe("The checks that applied, had all that they need, and found nothing"),
  })
  .meta({ id: "Cluster" });

export const acknowledgedSchema = z.object({
  reason: text,
  until: text,
  ticket: text.optional(),
  by: text.optional(),
});

export const findingSchema = z
  .object({
    id: text.describe("The same fault has the same id in every snapshot"),
    check: text,
    cluster: text.describe("A cluster's key"),
    causeId: text
      .optional()
      .describe("The same for one cause in every cluster. An older stored report lacks it"),
    severity: z.enum(SEVERITIES),
    confidence: z.enum(["confirmed", "suspected"]),
    subjects: z.array(z.object({ kind: text, namespace: text.optional(), name: text })),
    summary: text,
    remedy: text,
    evidence: z.array(z.object({ label: text, value: text, source: text })),
    commands: z.array(z.object({ on: where, text })),
    bug: text.optional(),
    causedBy: z.array(text).optional().describe("The ids of the findings that directly explain this one"),
    unchecked: z
      .boolean()
      .optional()
      .describe("Only in a fleet: an earlier pull found it, and the latest could not look for it"),
    acknowledged: acknowledgedSchema.optional().describe("Only from `check --acknowledged`"),
  })
  .meta({ id: "Finding" });

export const unknownSchema = z.object({
  check: text,
  cluster: text,
  missing: text,
  howToCollect: text,
  on: where.optional(),
});

const schema = z
  .object({
    schemaVersion: z.literal(1),
    analysedWith: z.object({ skewscope: text, catalogue: text, builds: text }),
    clusters: z.array(clusterSchema),
    findings: z.array(findingSchema).describe("The worst first"),
    unknowns: z.array(unknownSchema).describe("What could not be checked"),
    warnings: z.array(warningSchema).describe("Input that could not be read"),
    unusedAcknowledgements: z
      .array(z.object({ id: text, why: z.enum(["expired", "unmatched", "worse"]), message: text }))
      .optional()
      .describe("Only from `check --acknowledged`"),
  })
  .meta({ id: "Report" });

type Whole<T> = { [Key in keyof T]-?: Whole<NonNullable<T[Key]>> };

/** Takes a schema only while it has every field and value of T: parsing would drop the one, and refuse the other. */
export type SchemaOfAll<T, Schema extends z.ZodType> = z.ZodType<
  [Whole<z.output<Schema>>, T] extends [Whole<T>, z.output<Schema>] ? T : never
>;

export const reportSchema: SchemaOfAll<Report, typeof schema> = schema;
