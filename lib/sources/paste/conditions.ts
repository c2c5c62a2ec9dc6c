// Reads conditions that grep or jq cut out of an object's YAML, JSON or description.
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import type { Condition } from "@/lib/kube/types";
import { ANNOTATION } from "@/lib/kube/well-known";
import { type Found, type Line, noted, outputsOf, type Reading, take } from "./lines";
import { LOG_LINE } from "./machine-config-log";
import type { Command } from "./prompts";
import { isNamespaced, kindNamed } from "./resources";

const FIELD =
  /^(- +)?"?(last ?(?:Transition|Heartbeat|Update|Probe) ?Time|observed ?Generation|severity|message|reason|status|type)"?:(?:\s+(.*))?$/i;
const KEPT = ["lastTransitionTime", "message", "reason", "status", "type"];
/** What `grep -n` puts before a line. */
const LINE_NUMBER = /^\d+[-:](?= )/;

const NO_OWNER =
  "These conditions were not used, because nothing says whose they are. Paste them below their command, which must name one object, as in `oc get mcp worker -o yaml | grep …`.";
const CUT =
  "These lines were not used, because no condition in them has both its status and its type. Paste the whole object, or grep with -B5 before `type:`.";

/** YAML and JSON quote and fold their strings. A description prints them as they are. */
function stringOf(parts: string[], isDescribed: boolean): string {
  if (isDescribed) return parts.join("\n");
  try {
    const text = parts.join("\n  ").replace(/",$/, '"');
    const { value } = load(`value: ${text}`, { schema: FAILSAFE_SCHEMA }) as { value: unknown };
    if (typeof value === "string") return value;
  } catch {
    // grep cut the string short.
  }
  return parts.join(" ").replace(/^['"]/, "");
}

/** `-o jsonpath` and `jq -c` print a condition, or a list of them, on one line. */
function unfolded(line: Line): Line[] {
  const number = LINE_NUMBER.exec(line.text)?.[0];
  if (number) {
    const text = line.text.slice(number.length).trimStart();
    return [{ ...line, text, indent: line.text.length - number.length - text.length }];
  }
  if (!/^\[?\{"/.test(line.text)) return [line];
  try {
    const texts = JSON.stringify(JSON.parse(line.whole), null, 1).split("\n");
    return texts.map((text) => ({ ...line, text: text.trim() }));
  } catch {
    return [line];
  }
}

/** Keys are printed in order, so `type` ends a condition, unless someone wrote it first, after a dash. */
export function conditionsIn(all: Line[]): Condition[] {
  const lines = all.flatMap(unfolded);
  const items: Record<string, string>[] = [];
  let item: Record<string, string> | undefined;
  for (let index = 0; index < lines.length; index++) {
    const { text, indent } = lines[index] as Line;
    const [, dash = "", label = "", value = ""] = FIELD.exec(text) ?? [];
    if (!label) {
      if (/^(--|[{}],?)$/.test(text)) item = undefined;
      continue;
    }
    const key = KEPT.find((each) => each.toLowerCase() === label.replaceAll(" ", "").toLowerCase()) ?? label;
    const parts = [value];
    while (key === "message" && (lines[index + 1]?.indent ?? 0) > indent + dash.length)
      parts.push(lines[++index]?.text ?? "");
    if (!item || dash || key in item) items.push((item = {}));
    if (value) item[key] = stringOf(parts, /^[A-Z]/.test(label));
    if (key === "type" && !dash) item = undefined;
  }
  return items.flatMap(({ type, status = "", reason, message, lastTransitionTime }) =>
    type && /^(True|False|Unknown)$/.test(status)
      ? [{ type, status, reason, message, lastTransitionTime }]
      : [],
  );
}

/** A pool repeats the reasons of its degraded nodes, by name. */
function nodesReporting(text: string, source: string): Found[] {
  return [...text.matchAll(/Node ([a-z0-9][\w.-]*) is reporting: "((?:[^"\\]|\\.)*)/g)].map(
    ([, name, reason = ""]) => {
      const annotations = {
        [ANNOTATION.machineConfigState]: "Degraded",
        [ANNOTATION.machineConfigReason]: reason.replaceAll('\\"', '"'),
      };
      return { kind: "Node", source, object: { partial: "table", metadata: { name, annotations } } };
    },
  );
}

function ownerNamedBy(command: Command | undefined): Pick<Found, "kind" | "object"> | undefined {
  const kind = command?.resources.length === 1 ? kindNamed(command.resources[0] ?? "") : undefined;
  const [name, other] = kind === "ClusterVersion" ? ["version"] : (command?.names ?? []);
  if (!kind || !name || other) return undefined;
  return {
    kind,
    object: { metadata: { name, namespace: isNamespaced(kind) ? command?.namespace : undefined } },
  };
}

export function readConditions(all: Line[]): Reading[] {
  // A log may quote a condition, and no log text is kept.
  const unlogged = all.filter(({ text, command }) => command?.verb !== "logs" && !LOG_LINE.test(text));
  return outputsOf(unlogged).flatMap(({ command, lines }): Reading[] => {
    const fields = lines.filter((line) => unfolded(line).some(({ text }) => FIELD.test(text)));
    const [first] = fields;
    const { source = "" } = first ?? lines[0] ?? {};
    const conditions = conditionsIn(lines);
    const owner = ownerNamedBy(command);
    const reading = (found: Found[]): Reading[] => {
      take(
        lines.filter(
          ({ text, indent }) => indent > (first?.indent ?? Infinity) || text.includes(" is reporting: "),
        ),
      );
      take(fields);
      return [{ found, warnings: [], command, isSample: true }];
    };
    if (owner && conditions.length > 0)
      return reading([
        { ...owner, source, object: { ...owner.object, partial: "table", status: { conditions } } },
      ]);
    const texts =
      conditions.length > 0 ? conditions.map(({ message = "" }) => message) : lines.map(({ text }) => text);
    const nodes = nodesReporting(texts.join(" "), source);
    if (nodes.length > 0) return reading(nodes);
    if (!first || (conditions.length === 0 && !owner)) return [];
    take(fields);
    return [noted(first, owner ? CUT : NO_OWNER)];
  });
}
