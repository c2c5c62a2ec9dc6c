// The YAML list that `check --acknowledged` reads, and the server writes.
import { dump, FAILSAFE_SCHEMA, loadAll, mergeTag, YAMLException } from "js-yaml";
import { z } from "zod";
import { type Acknowledged, type Finding, SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { utc } from "@/lib/cluster/wording";
import { reasonSchema, ticketSchema, untilSchema } from "./acknowledgement-fields";
import { type Extent, howWorse } from "./acknowledgements";
import { causeIdOf } from "./groups";
import type { Report, UnusedAcknowledgement } from "./report";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** For the finding `id`, or for every finding of `cause`. */
export interface Entry extends Acknowledged, Extent {
  id?: string;
  cause?: string;
}

const name = z.string().trim().min(1, "It is empty").max(300);

const entrySchema = z
  .object(
    {
      id: name.optional(),
      cause: name.optional(),
      reason: reasonSchema,
      until: untilSchema,
      ticket: ticketSchema.optional(),
      by: z.string().max(300).optional(),
      severity: z.enum(SEVERITIES).optional(),
      confidence: z.enum(["confirmed", "suspected"]).optional(),
      subjects: z
        .string()
        .regex(/^\d{1,9}$/, "Expected how many are at fault")
        .transform(Number)
        .optional(),
    },
    "Expected id, reason and until",
  )
  .refine(({ id, cause }) => !id !== !cause, "Give either a finding's id or a cause");

function documentsOf(text: string): unknown[] {
  try {
    // Every value stays text: an id such as 1234567890e12345 would else be read as a number.
    return loadAll(text, { schema: FAILSAFE_SCHEMA.withTags(mergeTag) });
  } catch (cause) {
    if (!(cause instanceof YAMLException)) throw cause;
    const where = cause.mark ? ` on line ${cause.mark.line + 1}` : "";
    throw new Error(`it is not YAML in UTF-8: ${cause.reason}${where}.`, { cause });
  }
}

/** A file with nothing but comments is an empty list. */
export function readEntries(text: string): Entry[] {
  const lists = documentsOf(text).filter(Boolean);
  if (!lists.every(Array.isArray))
    throw new Error('it is not a list. Start each entry with "- id:", and give it a reason and an until.');
  return lists.flat().map((item: unknown, index) => {
    const { data, error } = entrySchema.safeParse(item);
    if (data) return data;
    const { path = [], message } = error.issues[0] ?? {};
    throw new Error(`${[`entry ${index + 1}`, ...path].join(", ")}: ${message}.`);
  });
}

export function writeEntries(entries: Entry[]): string {
  const known = entries.map((entry) =>
    Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined && value !== null)),
  );
  return `# For skewscope check --acknowledged\n${dump(known, { lineWidth: -1 })}`;
}

/** Marks the findings that the entries cover at the time `now`, and lists the entries that fall short. */
export function withAcknowledged(report: Report, entries: Entry[], now: string): Report {
  const [byId, byCause] = [groupBy(report.findings, ({ id }) => id), groupBy(report.findings, causeIdOf)];
  const marks = new Map<Finding, Acknowledged>();
  const unused = entries.flatMap((entry): UnusedAcknowledgement[] => {
    const { id = entry.cause ?? "", reason, until, ticket, by } = entry;
    const named = (entry.id ? byId : byCause).get(id) ?? [];
    if (until <= now) return [{ id, why: "expired", message: `${id} expired on ${utc(until)}.` }];
    if (named.length === 0) return [{ id, why: "unmatched", message: `${id} matches no finding.` }];
    return named.flatMap((finding) => {
      const worse = howWorse(entry, { ...finding, subjects: finding.subjects.length });
      if (worse) return { id: finding.id, why: "worse", message: `${finding.id} got worse: ${worse}.` };
      if (until > (marks.get(finding)?.until ?? ""))
        marks.set(finding, { reason, until, ticket: ticket || undefined, by: by || undefined });
      return [];
    });
  });
  return {
    ...report,
    findings: report.findings.map((finding) =>
      marks.has(finding) ? { ...finding, acknowledged: marks.get(finding) } : finding,
    ),
    unusedAcknowledgements: unused,
  };
}
