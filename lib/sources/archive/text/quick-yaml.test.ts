// The shortcuts must not show: whatever the YAML, it gives the Capture that the same objects give as JSON.
import fc from "fast-check";
import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import { KIND_NAMES, KINDS } from "@/lib/capture/kinds";
import { ANNOTATION, LABEL } from "@/lib/kube/well-known";
import { inputs, list, yaml } from "@/test/archives";
import { object } from "@/test/builders";
import { LIMITS } from "../limits";
import { readInputs } from "../read-inputs";
import { QuickYaml } from "./quick-yaml";

const read = (text) => readInputs(inputs({ file: text })).catch((error) => error.message);

/** Text that looks like YAML's own structure, at every indentation. */
const line = fc.tuple(
  fc.constantFrom("", " ", "  ", "    "),
  fc.constantFrom(
    "",
    "kind: Pod",
    "- name: x",
    "name: supported-versions",
    "metadata:",
    "labels:",
    "---",
    "# x",
    "'",
    "é ".repeat(50),
  ),
);
const text = fc.oneof(
  fc.constantFrom("PodScheduled", "kube-system", "ENABLE_CPO_OVERRIDES", "true", "12", "a"),
  fc.array(line, { maxLength: 4 }).map((lines) => lines.map((parts) => parts.join("")).join("\n")),
);
const anything = fc.oneof(
  text,
  fc.array(text),
  fc.dictionary(fc.constantFrom("name", "kind", "x"), fc.array(fc.record({ name: text }))),
);
const unkept = { args: anything, managedFields: anything, volumes: anything };
const mapKey = fc.constantFrom(ANNOTATION.revision, LABEL.kubeletConfig, "name", "last-applied", "a b");

/** Values that fit a schema, with fields that it does not keep before, among and after its own. */
function fitting(schema) {
  const { def } = schema._zod;
  if (def.innerType ?? def.in) return fitting(def.innerType ?? def.in);
  if (def.type === "array") return fc.array(fitting(def.element), { maxLength: 2 });
  if (def.type === "record") return fc.dictionary(mapKey, text);
  if (def.type === "union") return fitting(def.options[0]);
  if (def.type !== "object")
    return { string: text, number: fc.nat(), boolean: fc.boolean() }[def.type] ?? anything;
  const own = Object.entries(def.shape).filter(([key]) => !["source", "partial"].includes(key));
  const requiredKeys = own.filter(([, each]: any) => each._zod.optin !== "optional").map(([key]) => key);
  const fields = Object.fromEntries(own.map(([key, each]) => [key, fitting(each)]));
  return fc.record({ ...unkept, ...fields }, { requiredKeys });
}

const name = fc.constantFrom(
  "supported-versions",
  "token-a-0123abcd",
  "rendered-a",
  "machine-config",
  "other",
  "null",
);
const anyObject = fc.oneof(
  ...KIND_NAMES.filter((kind) => KINDS[kind].api).map((kind) =>
    fc.tuple(fitting(KINDS[kind].schema), name).map(([fields, name]: any) => ({
      ...object(kind, name),
      ...fields,
      metadata: { ...fields.metadata, name },
    })),
  ),
);

const layouts = [
  yaml,
  (value) => dump(value, { seqNoIndent: true, lineWidth: 40, noRefs: true }),
  (value) => dump(value, { sortKeys: true, noRefs: true }),
  (value) => dump(value, { indent: 4, noRefs: true }),
  (value) => dump(value, { flowLevel: 4, seqNoIndent: true, noRefs: true }),
  (value) => yaml(value).replaceAll("\n", "\r\n"),
  (value) => yaml(value).replace(/^( *)(status|name|image):/gm, "# comment\n$&"),
];

test("YAML in any layout gives the same Capture as JSON", async () => {
  const document = fc.oneof(
    anyObject,
    fc.array(anyObject, { minLength: 1, maxLength: 3 }).map((items) => list(items)),
  );
  let quick = 0;
  await fc.assert(
    fc.asyncProperty(document, fc.constantFrom(...layouts), async (value, layOut) => {
      const written = layOut(JSON.parse(JSON.stringify(value)));
      let parsed;
      try {
        parsed = load(written);
      } catch {
        // A comment landed inside a block of text.
        fc.pre(false);
      }
      if (new QuickYaml(LIMITS).parse(written, "file")) quick++;
      expect(await read(written)).toEqual(await read(JSON.stringify(parsed)));
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(quick).toBeGreaterThan(200);
});

test("the parser is not given what a Capture drops", () => {
  const pod = object("Pod", "kube-system/dns", {
    metadata: { annotations: { [ANNOTATION.revision]: "1", "z-note": "dropped" } },
    spec: { containers: [{ args: ["dropped"], env: [{ name: "A", value: "dropped" }], name: "dns" }] },
  });
  const configMap = object("ConfigMap", "dns/other", { data: { config: "dropped" } });
  const parsed = new QuickYaml(LIMITS).parse(yaml(list([pod, configMap])), "file");
  expect(parsed).toMatchObject([
    { items: [{ spec: { containers: [{ name: "dns" }] } }, { kind: "ConfigMap" }] },
  ]);
  expect(JSON.stringify(parsed)).not.toContain("dropped");
});

test("a Pod's second copy is passed over only at the same resource version, in the same tree", () => {
  const pod = (resourceVersion, nodeName) =>
    object("Pod", "dns/dns", {
      metadata: { resourceVersion },
      spec: { nodeName },
      status: { phase: "Running" },
    });
  const sorted = (value) => dump(JSON.parse(JSON.stringify(value)), { sortKeys: true, seqNoIndent: true });
  const quick = new QuickYaml(LIMITS);
  quick.parse(sorted(list([pod("1", "first")])), "a/namespaces/dns/core/pods.yaml");
  const nodeOf = (copy, tree) =>
    quick.parse(sorted(copy), `${tree}/namespaces/dns/pods/dns/dns.yaml`)[0].spec.nodeName;
  expect(nodeOf(pod("1", "not read"), "a")).toBe("first");
  expect(nodeOf(pod("2", "later"), "a")).toBe("later");
  expect(nodeOf(pod("1", "elsewhere"), "b")).toBe("elsewhere");
});

test("a Pod's second copy names its own file", async () => {
  const pod = object("Pod", "dns/dns", { metadata: { resourceVersion: "1" }, spec: { nodeName: "a" } });
  const { roots } = await readInputs(
    inputs({
      "namespaces/dns/pods/dns/dns.yaml": yaml(pod),
      "namespaces/dns/core/pods.yaml": yaml(list([pod])),
    }),
  );
  expect(roots[0].objects.Pod).toMatchObject([
    { source: "namespaces/dns/core/pods.yaml", spec: { nodeName: "a" } },
  ]);
});

test("a Pod's copy that was cut short does not stand in for the whole one", async () => {
  const pod = object("Pod", "dns/dns", {
    metadata: { resourceVersion: "1" },
    spec: { nodeName: "a" },
    status: { phase: "Pending" },
  });
  const { roots } = await readInputs(
    inputs({
      "namespaces/dns/core/pods.yaml": yaml(list([pod])).split("  status:")[0],
      "namespaces/dns/pods/dns/dns.yaml": yaml(pod),
    }),
  );
  expect(roots[0].objects.Pod).toMatchObject([{ status: { phase: "Pending" } }]);
});
