import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { inputs, inspectTree, list, names, tar, tarGz, yaml, zip } from "@/test/archives";
import { hostedCluster, node } from "@/test/builders";
import { readInputs } from "./read-inputs";

const read = (content, limits?) => readInputs(inputs({ input: content }), { limits });
const tree = inspectTree([node("a"), node("b"), node("c")]);
const nodes = list([node("a"), node("b"), node("c")]);
const zeros = (megabytes) => new Uint8Array(megabytes * 2 ** 20);
const head = "apiVersion: v1\nkind: Node\nmetadata:\n  name: a\n";

async function nested(depth, pack) {
  return depth === 1 ? pack(tree) : pack({ inner: await nested(depth - 1, pack) });
}

test.each([
  ["entries of a tar", () => tar(tree), { entries: 3 }, "3 entries"],
  ["entries of a zip", () => zip(tree), { entries: 3 }, "3 entries"],
  [
    "unpacked size",
    () => tarGz({ ...tree, "a.log": zeros(1), "b.log": zeros(1) }),
    { unpackedBytes: 2 ** 21 },
    "2 MiB unpacked",
  ],
  [
    "unpacked size of a zip",
    () => zip({ ...tree, "a.log": zeros(3) }),
    { unpackedBytes: 2 ** 21 },
    "2 MiB unpacked",
  ],
  ["one file's size", () => gzipSync(yaml(nodes)), { fileBytes: 100 }, "100 bytes for one YAML or JSON file"],
  ["objects", () => yaml(nodes), { keptObjects: 2 }, "2 objects"],
  ["YAML in another layout", () => dump(nodes), { yamlBytes: 200 }, "200 bytes for YAML"],
  ["YAML lines", () => yaml(nodes), { values: 10 }, "10 lines or values"],
  ["JSON values", () => JSON.stringify(nodes), { values: 10 }, "10 lines or values"],
])("names the limit on %s, and reads the same input within it", async (_, content, limits, named) => {
  await expect(read(await content(), limits)).rejects.toMatchObject({
    code: "limit_exceeded",
    message: expect.stringContaining(`exceeds the limit of ${named}`),
  });
  expect(names(await read(await content()), "Node")).toHaveLength(3);
});

test.each([tar, tarGz, zip])("allows four levels of archives and refuses five", async (pack) => {
  expect(names(await read(await nested(4, pack)), "Node")).toHaveLength(3);
  await expect(read(await nested(5, pack))).rejects.toThrow("4 levels of nested archives");
});

test("refuses endless layers of gzip", async () => {
  const layered = Array.from({ length: 50 }).reduce((inner: any) => gzipSync(inner), head);
  await expect(read(layered)).rejects.toThrow("4 levels");
});

test("refuses an entry by its stated size, before unpacking it", async () => {
  const packed = await tar({ "big.log": zeros(3) });
  await expect(read(packed.subarray(0, 1024), { unpackedBytes: 2 ** 21 })).rejects.toThrow("2 MiB unpacked");
});

test("refuses a zip by the number of entries that it states, before reading any", async () => {
  const packed = await zip({ "first.yaml": yaml(nodes), ...tree });
  await expect(read(packed, { entries: 3, keptObjects: 1 })).rejects.toThrow("3 entries");
});

test("a long name's header is not an entry of its own, but a run of such headers counts", async () => {
  const packed = await tar({ [`${"n".repeat(200)}.yaml`]: yaml(nodes) });
  expect(names(await read(packed, { entries: 2 }), "Node")).toHaveLength(3);
  const header = packed.subarray(0, 1024);
  await expect(read(Buffer.concat([header, packed]), { entries: 2 })).rejects.toThrow("2 entries");
});

test("the limit on YAML spares a plain list after a prompt, and the rest of a tree with a broken list", async () => {
  const limits = { yamlBytes: 200 };
  expect(names(await read(`$ oc get nodes -o yaml\n${yaml(nodes)}`, limits), "Node")).toHaveLength(3);
  const broken = { "namespaces/dns/core/pods.yaml": `${yaml(nodes)}spec: [` };
  const capture = await read(await tar({ ...tree, ...broken }), limits);
  expect(capture.roots[0].coverage).toEqual({ Node: "read", Pod: "unreadable" });
});

const laughs = Array.from(
  { length: 12 },
  (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]`,
);

test.each([
  ["nested aliases", `l0: &l0 x\n${laughs.join("\n")}\n${head}`],
  ["a long text repeated", `a: &a ${"x".repeat(50_000)}\nb: [${"*a,".repeat(100)}]\n${head}`],
  ["aliases in a field that is kept", `${head}  labels:\n    l0: &l0 x\n    ${laughs.join("\n    ")}\n`],
  ["an alias of itself", `a: &a [*a]\n${head}`],
])("refuses %s", async (_, text) => {
  await expect(read(text)).rejects.toThrow("1 MiB added by YAML aliases");
});

test("reads the aliases and merges of a hand-written file", async () => {
  const capture = await read(`${head}  annotations: &shared\n    zone: east\n  labels:\n    <<: *shared\n`);
  expect(capture.roots[0].objects.Node[0].metadata.labels).toEqual({ zone: "east" });
});

test("leaves out an object that is nested without end", async () => {
  const deep = JSON.stringify(hostedCluster("deep", "4.16.3", { spec: { configuration: "DEEP" } })).replace(
    '"DEEP"',
    `${"[".repeat(50_000)}${"]".repeat(50_000)}`,
  );
  const capture = await read(`[${deep},${JSON.stringify(node("a"))}]`);
  expect(capture.warnings).toMatchObject([{ message: expect.stringContaining("nested too deeply") }]);
  expect(names(capture, "Node")).toEqual(["a"]);
});
