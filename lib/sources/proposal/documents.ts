import { boolYaml11Tag, CORE_SCHEMA, intCoreTag, mergeTag } from "js-yaml";
import { InputError } from "@/lib/capture/input-error";
import { MAX_PROPOSED_OBJECTS, type ProposalKind } from "@/lib/capture/proposal";
import { LIMITS } from "../archive/limits";
import { isMapping } from "../archive/text/objects";
import { parseYaml } from "../archive/text/parse";

export const MAX_PROPOSAL_BYTES = LIMITS.yamlBytes;

/** As `oc apply` reads YAML: `mode: 0644` is octal, and `enabled: yes` is true. */
const AS_OC_READS = CORE_SCHEMA.withTags(mergeTag, boolYaml11Tag, {
  ...intCoreTag,
  resolve: (source, ...rest) => intCoreTag.resolve(source.replace(/^0(?=[0-7]+$)/, "0o"), ...rest),
});

export const refusal = (message: string): InputError => new InputError("unusable_input", message);

/** The objects in a file for `oc apply`: one document, several, or a List. */
export function documentsIn(text: string, source: string, kind: ProposalKind): unknown[] {
  if (text.length > MAX_PROPOSAL_BYTES)
    throw refusal(`${source} is longer than ${MAX_PROPOSAL_BYTES / 2 ** 20} MiB.`);
  if (text.includes("\0")) throw refusal(`${source} is not UTF-8 text.`);
  const parsed = parseYaml(text, LIMITS, source, { schema: AS_OC_READS });
  if ("faultyLine" in parsed)
    throw refusal(`Line ${parsed.faultyLine + 1} of ${source} is not valid YAML or JSON.`);
  const documents = parsed.values
    .flatMap((value): unknown => (isMapping(value) && Array.isArray(value.items) ? value.items : value))
    .filter((value) => value !== null && value !== undefined);
  if (documents.length === 0) throw refusal(`${source} holds no ${kind}.`);
  if (documents.length > MAX_PROPOSED_OBJECTS)
    throw refusal(`${source} holds more than ${MAX_PROPOSED_OBJECTS} objects.`);
  return documents;
}
