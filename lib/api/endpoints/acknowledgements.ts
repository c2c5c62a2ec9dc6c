import { z } from "zod";
import { reasonSchema, ticketSchema, untilSchema } from "@/lib/report/acknowledgement-fields";
import { acknowledgementSchema, markSchema } from "../acknowledgement-schema";
import { endpoint, pageQuery, userText } from "../endpoint";
import { findingSchema } from "../report-schema";

export const MOST_DAYS = 366;

export const listAcknowledgements = endpoint({
  method: "GET",
  path: "/api/v1/acknowledgements",
  summary: "The acknowledgements that are in force, the soonest to expire first, or the past ones",
  access: "reader",
  query: z.object({ state: z.enum(["active", "past"]).default("active"), ...pageQuery(50, 200) }),
  response: z.object({ total: z.number().int(), items: z.array(acknowledgementSchema) }),
});

export const downloadAcknowledgements = endpoint({
  method: "GET",
  path: "/api/v1/acknowledgements.yaml",
  summary: "The findings that are acknowledged now, as a file for `check --acknowledged`",
  access: "reader",
  response: "application/yaml",
});

export const acknowledge = endpoint({
  method: "POST",
  path: "/api/v1/acknowledgements",
  summary: "Acknowledge one of the fleet's open findings, or all that have one cause now",
  access: "editor",
  action: "acknowledge",
  body: z
    .object({
      finding: userText(100).min(1).optional().describe("A finding's id"),
      cause: userText(300).min(1).optional().describe("A finding's causeId"),
      reason: reasonSchema,
      ticket: ticketSchema.optional().describe("An https:// or http:// link"),
      until: untilSchema.describe(
        `A date, which lasts to its end in UTC, or a time. Within ${MOST_DAYS} days`,
      ),
    })
    .refine(({ finding, cause }) => !finding !== !cause, {
      path: ["finding"],
      error: "Give either a finding or a cause",
    }),
  response: acknowledgementSchema,
  status: 201,
});

export const withdrawAcknowledgement = endpoint({
  method: "DELETE",
  path: "/api/v1/acknowledgements/:id",
  summary: "Withdraw an acknowledgement. It stays among the past ones.",
  access: "editor",
  action: "withdraw",
  params: z.object({ id: userText(100) }),
  response: acknowledgementSchema,
});

export const getFindingAcknowledgement = endpoint({
  method: "GET",
  path: "/api/v1/fleet/findings/:id/acknowledgement",
  summary:
    "Whether a finding is acknowledged in the fleet, or why it is back. `snapshot` names a frozen fleet.",
  access: "reader",
  params: z.object({ id: userText(100) }),
  query: z.object({ snapshot: userText(100).default("latest") }),
  response: z.object({
    open: findingSchema
      .pick({ severity: true, summary: true })
      .extend({ causeId: z.string() })
      .nullable()
      .describe("The finding as that fleet has it, if it does"),
    acknowledged: markSchema.nullable(),
    acknowledgement: acknowledgementSchema.nullable().describe("All of it. Null in a frozen fleet"),
    ended: markSchema
      .extend({ why: z.string() })
      .nullable()
      .describe("Its last one, if that no longer holds"),
  }),
});
