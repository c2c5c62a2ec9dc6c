import type { Node } from "web-tree-sitter";
import { fieldOf, partsOf } from "./go-file";
import type { GoModule } from "./go-module";
import { replaceStep } from "./library-calls";
import { Refusal } from "./refusal";
import { traceExpression } from "./trace-call";

const HYPERSHIFT_OPERATOR = "hypershift-operator/controllers/nodepool";
const CONTROL_PLANE_OPERATOR = "control-plane-operator/controllers/hostedcontrolplane/mcs";
const VARIABLE = "hcConfigurationHash";

/** What `applyMapper` does, as Go patterns. */
const MAPPER_STEPS = [
  replaceStep(String.raw`,?\s*"imageStreamImportMode":\s*""`, ""),
  replaceStep(String.raw`\s*,\s*}`, "}"),
  replaceStep(String.raw`{\s*,\s*`, "{"),
];
const recipe = (steps: string[]): string =>
  ["encoding/json.Marshal", ...steps, "hash/fnv.New32a", "print as %08x"].join(", then ");

const assignmentsTo = (root: Node, target: RegExp): Node[] =>
  root
    .descendantsOfType(["short_var_declaration", "assignment_statement"])
    .filter((node) => partsOf(fieldOf(node, "left")).some(({ text }) => target.test(text)));

function usesMapper(module: GoModule, directory: string): boolean {
  const [site, again] = [...module.filesMentioning(directory, VARIABLE)].flatMap((file) =>
    assignmentsTo(file.root, new RegExp(`^${VARIABLE}$`)).map((node) => ({ file, node })),
  );
  if (!site) {
    throw new Refusal(
      `Nothing in ${directory} sets ${VARIABLE}. The ref is older than the hash (v0.1.23), or the code has moved.`,
    );
  }
  if (again)
    throw again.file.refuse(again.node, `${VARIABLE} is set a second time, which is not understood.`);
  const { file, node } = site;
  const [edit] = assignmentsTo(file.root, /\.Spec\.Configuration\b/);
  if (edit) throw file.refuse(edit, "the configuration is edited beside the hash, which is not understood.");
  const [value = node] = partsOf(fieldOf(node, "right"));
  const trace = traceExpression(value, file, module).join(", then ");
  if (trace !== recipe([]) && trace !== recipe(MAPPER_STEPS)) {
    throw file.refuse(node, `the hash function has changed. It now does: ${trace}.`);
  }
  return trace === recipe(MAPPER_STEPS);
}

/** Checks that both operators hash in one of the two known ways, and says which. */
export function readHashFunction(module: GoModule): { mapper: boolean } {
  const mapper = usesMapper(module, HYPERSHIFT_OPERATOR);
  if (mapper !== usesMapper(module, CONTROL_PLANE_OPERATOR)) {
    throw new Refusal(
      "The two operators of this commit use different hash functions, so it is not one build.",
    );
  }
  return { mapper };
}
