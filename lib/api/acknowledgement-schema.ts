import { z } from "zod";
import type { Acknowledgement } from "@/lib/report/acknowledgements";
import { acknowledgedSchema, type SchemaOfAll } from "./report-schema";

const text = z.string();
const count = z.number().int();

export const markSchema = acknowledgedSchema.extend({ id: text.describe("The acknowledgement's"), by: text });

const acknowledgement = markSchema
  .extend({
    createdAt: text,
    cause: text.describe("The causeId of its findings"),
    finding: text.optional().describe("The one finding that it is for. Absent if it is for a cause"),
    state: z
      .enum(["active", "expired", "withdrawn", "ended"])
      .describe("ended: each of its findings got worse, or has a later acknowledgement"),
    withdrawnBy: text.optional(),
    withdrawnAt: text.optional(),
    findings: count.describe("How many findings it was made for"),
    held: count.describe("How many of them it holds now: open, and no worse"),
    worse: count.describe("How many of them came back by getting worse"),
    clusters: z.array(z.object({ key: text, name: text })).describe("The first few that the fleet still has"),
    clusterCount: count,
  })
  .meta({ id: "Acknowledgement" });

export const acknowledgementSchema: SchemaOfAll<Acknowledgement, typeof acknowledgement> = acknowledgement;
