import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { inputs, inspectTree, list, names, tar, tarGz, yaml } from "@/test/archives";
import { hostedCluster, node, object } from "@/test/builders";
import { readInputs } from "./read-inputs";

const read = (content, options?) => readInputs(inputs({ paste: content }), options);
const json = (value) => JSON.stringify(value, null, 4);
const [a, b] = ["a", "b"].map((name) =>
  node(name, { zone: "east" }, { status: { nodeInfo: { osImage: "RHCOS 9" } } }),
);
const both = list([a, b]);
const indent = (text, margin) => text.replace(/^/gm, margin);

test.each([
  ["JSON", json(both)],
  ["JSON on one line", JSON.stringify(both)],
  ["a JSON array", json([a, b])],
  ["one JSON object after another", `${json(a)}\n${json(b)}\n`],
  ["JSON lines", `${JSON.stringify(a)}\n${JSON.stringify(b)}\n`],
  [
    "the API server's NodeList",
    json(
      list(
        [a, b].map(({ apiVersion, kind, ...rest }) => rest),
        "NodeList",
      ),
    ),
  ],
  ["several YAML documents", `---\n${yaml(a)}---\n# second\n${yaml(b)}---\n`],
  ["one YAML list appended to another", yaml(list([a])) + yaml(list([b]))],
  ["YAML with a byte order mark and CRLF", `\ufeff${yaml(both).replaceAll("\n", "\r\n")}`],
  ["JSON with a byte order mark and CRLF", `\ufeff${json(both).replaceAll("\n", "\r\n")}`],
  ["YAML between prompts", `[me@bastion ~]$ oc get nodes -o yaml\n${yaml(both)}[me@bastion ~]$ `],
  ["YAML after root prompts", `# oc get node a -o yaml\n${yaml(a)}# oc get node b -o yaml\n${yaml(b)}`],
  ["JSON between prompts", `❯ oc get nodes -o json\n${json(both)}\n❯`],
  ["YAML in a code fence", `Here it is:\n\`\`\`yaml\n${yaml(both)}\`\`\`\nAny idea?`],
  ["JSON in Slack's code fence", `\`\`\`${json(both)}\`\`\``],
  ["YAML in Jira's code block", `{code:yaml}\n${yaml(both)}{code}`],
  ["indented YAML after a prompt", indent(`$ oc get nodes -o yaml\n${yaml(both)}`, "    ")],
  ["YAML quoted in a mail", indent(yaml(both), "> ")],
  ["YAML with non-breaking spaces", yaml(both).replaceAll(" ", "\u00a0")],
  ["YAML indented by non-breaking spaces", yaml(both).replaceAll("  ", "\u00a0 ")],
  ["YAML before a prompt without its space", `${yaml(a)}---\n${yaml(b)}[me@bastion ~]$`],
  ["YAML before PowerShell's prompt", `${yaml(a)}---\n${yaml(b)}PS C:\\Users\\me>`],
  ["a YAML list with a remark right below it", `${yaml(both)}Connection to bastion closed.`],
  ["YAML in a fence of tildes", `~~~\n${yaml(a)}---\n${yaml(b)}~~~`],
  ["YAML in colour", yaml(both).replace(/\w+(?=:)/g, "\u001b[36m$&\u001b[0m")],
  ["JSON in colour", json(both).replace(/"\w+"/g, "\u001b[34;1m$&\u001b[0m")],
  ["JSON after a zero-width space", `\u200b${json(both)}`],
  ["an array of lists", json([list([a]), list([b])])],
  ["an array of an object and a list", json([a, list([b])])],
  ["lists inside a list", yaml(list([a, list([list([b])])]))],
  ["YAML after a label and a fence on its line", `Nodes: {code}${yaml(both)}{code}`],
  ["YAML below captions", `First:\n${yaml(a)}others:\n${yaml(b)}`],
  ["gzipped YAML", gzipSync(yaml(both))],
])("%s gives the same Capture as plain YAML", async (_, content) => {
  const plain = await read(yaml(both));
  expect(names(plain, "Node")).toEqual(["a", "b"]);
  expect(await read(content)).toEqual(plain);
});

test("a transcript may hold both YAML and a table", async () => {
  const table = "$ oc get nodes\nNAME STATUS ROLES AGE VERSION\nc Ready worker 1d v1.29.6\n";
  const capture = await read(`$ oc get hc blue -o yaml\n${yaml(hostedCluster("blue", "4.16.3"))}${table}`);
  expect([names(capture, "HostedCluster"), names(capture, "Node"), capture.warnings]).toEqual([
    ["blue"],
    ["c"],
    [],
  ]);
});

test("a refusal in a transcript marks its kind as forbidden", async () => {
  const refusal =
    'Error from server (Forbidden): pods is forbidden: User "dev" cannot list resource "pods" in API group ""';
  const capture = await read(`$ oc get nodes -o yaml\n${yaml(both)}$ oc get pods -A\n${refusal}\n`);
  expect(capture.roots[0].coverage).toEqual({ Node: "read", Pod: "forbidden" });
});

test.each([
  ["YAML", yaml(list([a, b, node("c")])).split("name: c")[0]],
  ["JSON", json(list([a, b, node("c")])).split('"name": "c"')[0]],
])("a %s list that is cut short gives its whole items, and is not taken as complete", async (_, text) => {
  const capture = await read(text);
  expect(names(capture, "Node")).toEqual(["a", "b"]);
  expect(capture.roots[0].coverage.Node).toBe("unreadable");
  expect(capture.warnings[0].message).toMatch(/ends early|not valid/);
});

test.each(["and the other one:", "Also:", "others:", "\nsee also\n", "..."])(
  "the items after the remark %j are read, though the list is not taken as complete",
  async (remark) => {
    const capture = await read(yaml(both).replace(/\n(?=- [^]*name: b)(?![^]*name: a)/, `\n${remark}\n`));
    expect(names(capture, "Node")).toEqual(["a", "b"]);
    expect(capture.roots[0].coverage.Node).toBe("unreadable");
    expect(capture.warnings).toMatchObject([{ message: expect.stringContaining("a remark interrupts it") }]);
  },
);

test("an object that is not read beside one that is leaves its kind incomplete", async () => {
  const capture = await read(`${yaml(a)}\nHe wrote:\n${indent(yaml(b), "> ")}`);
  expect(capture.roots[0].coverage.Node).toBe("unreadable");
  expect(capture.warnings).toMatchObject([{ path: expect.stringMatching(/^paste:\d+$/) }]);
});

test("an object whose kind is no plain word is not dropped silently, nor quoted", async () => {
  const { warnings } = await read(json(list([a, { ...b, kind: "Node." }])));
  expect(warnings).toMatchObject([{ message: expect.stringMatching(/: a misspelt kind\.$/) }]);
});

test("a message that looks like an anchor and an alias does not need the full parse", async () => {
  const message = "runtime is not ready: &RuntimeStatus{Conditions: *v1.RuntimeCondition}";
  const failing = node("c", {}, { status: { conditions: [{ type: "Ready", status: "False", message }] } });
  const text = yaml(list([a, b, failing]));
  const capture = await read(text, { limits: { yamlBytes: text.length / 2 } });
  expect(capture.roots[0].objects.Node[2].status.conditions[0].message).toBe(message);
});

test("a file of nothing but fragments is refused at a limit", async () => {
  const limits = { fragments: 10 };
  await expect(read("apiVersion: v1\n".repeat(11), { limits })).rejects.toThrow("10 pieces of YAML");
  expect(names(await read(yaml(a).repeat(11), { limits }), "Node")).toEqual(["a"]);
});

test("one page of the API server's list is not taken as complete", async () => {
  const capture = await read(json({ ...list([a], "NodeList"), metadata: { continue: "token" } }));
  expect(capture.roots[0].coverage.Node).toBe("unreadable");
  expect(capture.roots[0].objects.Node[0].partial).toBeUndefined();
  expect(capture.warnings).toMatchObject([{ message: expect.stringContaining("one page") }]);
});

test.each([
  ["apiVersion", yaml(list([a, { ...b, apiVersion: undefined }]))],
  ["first line", `${yaml(a)}---\n${yaml(list([b])).replace(/^- .*\n/m, "")}`],
  ["kind", `${yaml(a)}---\napiVersion: v1\n`],
])("an object without its %s is not dropped silently", async (_, text) => {
  const capture = await read(text);
  expect(names(capture, "Node")).toEqual(["a"]);
  expect(capture.warnings).toMatchObject([{ message: expect.stringContaining("left out") }]);
});

test("a file that unpacking a truncated tar left half written is flagged, though it is valid YAML", async () => {
  const text = yaml(node("a", {}, { status: { nodeInfo: { kubeletVersion: "v1.29.14" } } }));
  const cut = text.slice(0, text.indexOf("v1.29.14") + "v1.29.1".length);
  const readAs = (size) =>
    readInputs(inputs({ "cluster-scoped-resources/core/nodes/a.yaml": `\n${cut}`.padStart(size, "#") }));
  const { roots, warnings } = await readAs(1024);
  expect(roots[0]).toMatchObject({
    coverage: { Node: "unreadable" },
    objects: { Node: [{ partial: "recovered" }] },
  });
  expect(JSON.stringify(roots)).not.toContain("v1.29.1");
  expect(warnings).toMatchObject([{ message: expect.stringContaining("middle of a line") }]);
  expect((await readAs(1000)).warnings).toEqual([]);
});

describe("refuses as unusable", () => {
  test.each([
    ["nothing", "", "The file is empty"],
    ["prose", "The cluster is broken.", "Not recognised"],
    ["UTF-16", Buffer.from(`\ufeff${yaml(both)}`, "utf16le"), "save it as UTF-8"],
    ["Latin-1", Buffer.from(`# caf\u00e9\n${yaml(both)}`, "latin1"), "save it as UTF-8"],
    [
      "other kinds",
      yaml({ apiVersion: "v1", kind: "Service", metadata: { name: "x" } }),
      "no object of a kind",
    ],
    [
      "Karpenter's NodePool",
      yaml({ apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: { name: "x" } }),
      "no object of a kind",
    ],
  ])("%s", async (_, content, cause) => {
    const error = await read(content).catch((thrown) => thrown);
    expect(error.code).toBe("unusable_input");
    expect(error.message).toContain(cause);
    expect(error.message).toContain("Expected a must-gather");
  });

  test("a required file that is broken, though an optional one is only a warning", async () => {
    const files = inputs({ "nodes.yaml": yaml(both), "mg.tar.gz": "<!doctype html><title>Sign in</title>" });
    expect((await readInputs(files)).warnings).toMatchObject([{ path: "mg.tar.gz" }]);
    await expect(readInputs(files, { required: ["mg.tar.gz"] })).rejects.toThrow("holds a web page");
  });
});

test("lists a bounded number of warnings", async () => {
  const notes = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`note-${index}`, "text"]));
  const { warnings } = await readInputs(inputs({ ...notes, nodes: yaml(both) }));
  expect(warnings).toHaveLength(201);
  expect(warnings.at(-1).message).toBe("300 more warnings are not listed.");
});

describe("a Capture as input", () => {
  test("comes out unchanged, as JSON or gzipped", async () => {
    const capture = await readInputs(inputs({ "mg.tgz": await tarGz(inspectTree([a, b])) }));
    expect(await read(JSON.stringify(capture))).toEqual(capture);
    expect(await read(gzipSync(JSON.stringify(capture)))).toEqual(capture);
  });

  test("joins other files", async () => {
    const files = { earlier: JSON.stringify(await read(yaml(a))), more: yaml(b) };
    expect(names(await readInputs(inputs(files)), "Node")).toEqual(["a", "b"]);
  });

  test("is reduced again", async () => {
    const capture = await read(yaml(a));
    capture.roots[0].objects.Secret = [
      { ...object("Secret", "x/pull-secret"), source: "x", data: { key: "cGxhbnRlZA==" } },
    ];
    capture.roots[0].objects.Node[0].metadata.annotations = { note: "planted" };
    expect(JSON.stringify(await read(JSON.stringify(capture)))).not.toMatch(/planted|pull-secret/);
  });

  test("is refused when it is newer or invalid", async () => {
    const capture = await read(yaml(a));
    await expect(read(json({ ...capture, formatVersion: 2 }))).rejects.toThrow("from a newer Skewscope");
    await expect(read(json({ ...capture, roots: [{}] }))).rejects.toThrow(
      "not a valid Capture. roots.0.path",
    );
  });
});

describe("a tar that seems to end", () => {
  const followedBy = async (rest) => read(Buffer.concat([await tar(inspectTree([a])), rest]));

  test.each([
    ["zeros that a download never filled", async () => Buffer.alloc(2 ** 21)],
    ["another archive", () => tar(inspectTree([b, node("c"), node("d")]))],
  ])("is flagged before %s", async (_, rest) => {
    expect((await followedBy(await rest())).warnings).toMatchObject([{ truncated: true }]);
  });

  test("is whole before its padding and a line from ssh", async () => {
    const rest = Buffer.concat([Buffer.alloc(10_240), Buffer.from("Connection closed.\n")]);
    expect((await followedBy(rest)).warnings).toEqual([]);
  });
});
