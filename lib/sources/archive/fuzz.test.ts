// Damaged input may be refused, or read in part. It may not crash, hang, or give an invalid Capture.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { captureSchema } from "@/lib/capture/capture";
import { InputError } from "@/lib/capture/input-error";
import { bytes, inputs, inspectTree, list, names, tar, tarGz, under, yaml, zip } from "@/test/archives";
import { hostedCluster, node, object } from "@/test/builders";
import { NODE_PLATFORM } from "./node/platform";
import { readInputs } from "./read-inputs";

const containers = [{ name: "c", env: [{ name: "ENABLE_CPO_OVERRIDES", value: "1" }] }];
const objects = [
  node("a", { zone: "east" }, { metadata: { annotations: { "cluster.x-k8s.io/machine": "a" } } }),
  hostedCluster("blue", "4.16.3", { spec: { configuration: { proxy: { httpProxy: "http://u:p@proxy" } } } }),
  object("Pod", "dns/dns", { spec: { containers } }),
];
const files = under("long-".repeat(25), {
  ...inspectTree(objects),
  timestamp: "2025-03-01 12:00:00 +0000 UTC",
});

async function readOrRefuse(content) {
  try {
    const capture = await readInputs(inputs({ input: content }, 700), { platform: NODE_PLATFORM });
    expect(captureSchema.parse(JSON.parse(JSON.stringify(capture)))).toEqual(capture);
    return capture;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

const insertion = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc
    .constantFrom(
      "\n",
      "\n- ",
      "\n---\n",
      ": ",
      "  ",
      '"',
      "{",
      "]",
      "&a ",
      "*a",
      "|",
      "```",
      "$ ",
      "77777777777",
    )
    .map(bytes),
);
const edits = fc.array(fc.record({ at: fc.nat(), insert: insertion, overwrite: fc.boolean() }), {
  minLength: 1,
  maxLength: 4,
});

function edited(original, changes) {
  return changes.reduce((content, { at, insert, overwrite }) => {
    const start = at % content.length;
    return Buffer.concat([
      content.subarray(0, start),
      insert,
      content.subarray(start + (overwrite ? insert.length : 0)),
    ]);
  }, bytes(original));
}

test.each([
  ["tar", () => tar(files), 300],
  ["tar.gz", () => tarGz(files), 100],
  ["tar.xz", () => readFileSync(new URL("unpack/fixtures/gnu-long-names.tar.xz", import.meta.url)), 50],
  ["zip", () => zip(files), 100],
  ["zip without its index", async () => (await zip(files)).subarray(0, -300), 100],
  ["YAML", () => yaml(list(objects)), 500],
  ["JSON", () => JSON.stringify(list(objects), null, 4), 300],
  [
    "transcript",
    () => `$ oc get -o yaml\n${yaml(objects[0])}$ oc get -o json\n${JSON.stringify(objects[1], null, 2)}`,
    300,
  ],
])("a damaged %s", async (_, make, numRuns) => {
  const original = await make();
  const property = fc.asyncProperty(
    edits,
    async (changes) => void (await readOrRefuse(edited(original, changes))),
  );
  await fc.assert(property, { seed: 1, numRuns });
});

test.each([tar, tarGz, zip])("an archive that is cut anywhere is refused, flagged or whole", async (pack) => {
  const packed = await pack(files);
  const property = fc.asyncProperty(fc.nat(packed.length - 1), async (length) => {
    const capture = await readOrRefuse(packed.subarray(0, length));
    if (capture && !capture.warnings.some((warning) => warning.truncated))
      expect(names(capture, "Pod")).toEqual(["dns"]);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test("any value in any field", async () => {
  const valid = JSON.stringify(list(objects));
  const strings = [...valid.matchAll(/:("[^"]*")/g)];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  const property = fc.asyncProperty(
    fc.constantFrom(...strings),
    value,
    async ({ index, 0: old }, replacement) => {
      await readOrRefuse(
        `${valid.slice(0, index)}:${JSON.stringify(replacement)}${valid.slice(index + old.length)}`,
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
