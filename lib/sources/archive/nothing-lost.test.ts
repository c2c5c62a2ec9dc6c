// The rule: every object or row in the input is in the Capture, is of a kind that is not kept, or is named in a warning.
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "@/lib/capture/input-error";
import { inputs, inspectTree, list, names, tar, tarGz, under, yaml, zip } from "@/test/archives";
import { node, object } from "@/test/builders";
import { NODE_PLATFORM } from "./node/platform";
import { readInputs } from "./read-inputs";

const OS = "Red Hat Enterprise Linux CoreOS 415.92.202408100433-0 (Plow)";
const LABELS = `beta.kubernetes.io/os=linux,${"feature.node.kubernetes.io/cpu=true,".repeat(120)}node-role.kubernetes.io/worker=`;
const SERVICE = { apiVersion: "v1", kind: "Service", metadata: { name: "not-kept" } };

/** How each kind is made, and printed as a table. */
const KINDS = {
  Node: {
    make: (name) => node(name, {}, { status: { nodeInfo: { kubeletVersion: "v1.28.12", osImage: OS } } }),
    header:
      "NAME|STATUS|ROLES|AGE|VERSION|INTERNAL-IP|EXTERNAL-IP|OS-IMAGE|KERNEL-VERSION|CONTAINER-RUNTIME|LABELS",
    row: `Ready|worker|3d|v1.28.12|10.0.0.1|<none>|${OS}|5.14.0-284.el9_2.x86_64|cri-o://1.28.9|${LABELS}`,
  },
  NodePool: {
    make: (name) => object("NodePool", `clusters/${name}`, { spec: { clusterName: "acme" } }),
    header:
      "NAME|CLUSTER|DESIRED NODES|CURRENT NODES|AUTOSCALING|AUTOREPAIR|VERSION|UPDATINGVERSION|UPDATINGCONFIG|MESSAGE",
    row: "acme|2|2|False|True|4.15.28|False|False|",
  },
  ClusterOperator: {
    make: (name) =>
      object("ClusterOperator", name, { status: { versions: [{ name: "operator", version: "4.15.28" }] } }),
    header: "NAME|VERSION|AVAILABLE|PROGRESSING|DEGRADED|SINCE|MESSAGE",
    row: "4.15.28|True|False|True|3h|Run oc get pods to see why",
  },
  Pod: {
    make: (name) => object("Pod", `shop/${name}`, { status: { phase: "Pending" } }),
    header: "NAME|READY|STATUS|RESTARTS|AGE",
    row: "0/1|Pending|0|9m",
  },
};

const json = (value) => JSON.stringify(value, null, 4);
const nested = ([first, ...others]) => list([first, list([list(others)])]);
const documents = (print) => (kind, all) => print(all.map(KINDS[kind].make));
const rows = (print) => (kind, all) =>
  print(
    [KINDS[kind].header, ...all.map((name) => `${name}|${KINDS[kind].row}`)].map((row) => row.split("|")),
  );

function padded(table) {
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)) + 3);
  return table
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("")
        .trimEnd(),
    )
    .join("\n");
}

const DOCUMENTS = {
  "YAML list": documents((all) => yaml(list(all))),
  "YAML list with another kind": documents((all) => yaml(list([SERVICE, ...all]))),
  "YAML lists in a list": documents((all) => yaml(nested(all))),
  "YAML documents": documents((all) => all.map(yaml).join("---\n")),
  "YAML appended": documents((all) => all.map(yaml).join("")),
  "JSON list": documents((all) => json(list(all))),
  "JSON lists in a list": documents((all) => json(nested(all))),
  "JSON arrays in an array": documents(([first, ...others]) => json([first, [others]])),
  "JSON lines": documents((all) => all.map((each) => JSON.stringify(each)).join("\n")),
};
const TABLES = {
  table: rows(padded),
  "table with tabs": rows((table) => table.map((row) => row.join("\t")).join("\n")),
  Markdown: rows(([header, ...body]) =>
    [header, header.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n"),
  ),
  Jira: rows(([header, ...body]) =>
    [`||${header.join("||")}||`, ...body.map((row) => `|${row.map((cell) => cell || " ").join("|")}|`)].join(
      "\n",
    ),
  ),
};
/** These need not be read. */
const ODD_FORMS = {
  "watch events": documents((all) => all.map((each) => json({ type: "ADDED", object: each })).join("\n")),
  "fields picked by jq": documents((all) => json(all.map(({ metadata, status }) => ({ metadata, status })))),
  CSV: rows((table) => table.map((row) => row.join(",")).join("\n")),
  "rows without a header": rows((table) => padded(table.slice(1))),
};

const WRAPPERS = {
  bare: (text) => text,
  prompt: (text) => `[me@bastion ~]$ cat saved\n${text}`,
  fence: (text) => `Look:\n\`\`\`\n${text}\n\`\`\``,
  "label and Jira's fence": (text) => `These ones: {code}${text}{code}`,
  "label and Slack's fence": (text) => `output \`\`\`${text}\`\`\``,
  caption: (text) => `And the others:\n${text}`,
  "caption of one word": (text) => `others:\n${text}`,
};
const ODD_WRAPPERS = {
  label: (text) => `Output: ${text}`,
  quoted: (text) => `He wrote:\n${text.replace(/^/gm, "> ")}`,
  indented: (text) => `Like this:\n\n${text.replace(/^/gm, "    ")}`,
};

const atLine = (change) => (text, at) => {
  const lines = text.split("\n");
  lines.splice(at % lines.length, 1, ...change(lines[at % lines.length]));
  return lines.join("\n");
};
const DAMAGE = {
  none: (text) => text,
  remark: atLine((line) => ["this one looks odd", line]),
  "remark with a colon": atLine((line) => ["", "and the other two:", "", line]),
  "remark of one word": atLine((line) => ["Also:", line]),
  "remark with a command": atLine((line) => ["then I ran oc get nodes again", line]),
  ellipsis: atLine((line) => ["...", line]),
  "lost line": atLine(() => []),
  "cut end": (text, at) => text.slice(0, at % text.length),
  "cut at the terminal's width": (text, at) =>
    text.replace(/^.+/gm, (line) => line.slice(0, 60 + (at % 200))),
  "wrapped at the terminal's width": (text, at) =>
    text.replace(new RegExp(`.{${60 + (at % 200)}}(?=.)`, "g"), "$&\n"),
};

const tree = inspectTree([node("in-the-tree")]);
const PACKINGS = {
  file: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  gzip: (text) => gzipSync(text),
  "tar.gz and a line from ssh": async (text) =>
    Buffer.concat([await tarGz({ text }), Buffer.from("Connection closed.\n")]),
  "tar in a zip": async (text) => zip({ "case.tar": await tar({ "notes/text": text }) }),
  "top of a must-gather": (text) => tar(under("must-gather", { ...tree, "notes.txt": text })),
};

const FORMS = { ...DOCUMENTS, ...TABLES, ...ODD_FORMS };
const ALL_WRAPPERS = { ...WRAPPERS, ...ODD_WRAPPERS };
const keyOf = (...tables) => fc.constantFrom(...tables.flatMap(Object.keys));
const part = (form, wrapper, damage) =>
  fc.record({
    kind: keyOf(KINDS),
    count: fc.integer({ min: 1, max: 3 }),
    form,
    wrapper,
    damage,
    at: fc.nat(),
  });
const sound = part(keyOf(DOCUMENTS, TABLES), keyOf(WRAPPERS), fc.constant("none"));

/** Reads a text of several outputs. Gives the names that are in it and not in the Capture, and the warnings. */
async function read(parts, packing) {
  const given = parts.map(({ kind, count, form, wrapper, damage, at }, index) => {
    const all = Array.from({ length: count }, (_, each) => `name-${index}-${each}-z`);
    return { kind, all, text: ALL_WRAPPERS[wrapper](DAMAGE[damage](FORMS[form](kind, all).trimEnd(), at)) };
  });
  const text = given.map((each) => each.text).join("\n\n");
  const capture = await readInputs(inputs({ input: await PACKINGS[packing](text) }), {
    platform: NODE_PLATFORM,
  });
  const lost = given.flatMap(({ kind, all }) =>
    all.filter((name) => text.includes(name) && !names(capture, kind).includes(name)),
  );
  const warnings = capture.warnings.filter(({ message }) => !message.endsWith("reads them: Service."));
  const lineOf = (name) => text.slice(0, text.indexOf(name)).split("\n").length;
  const systems = capture.roots
    .flatMap(({ objects }) => objects.Node ?? [])
    .filter(({ partial }) => partial === "table");
  return {
    text,
    lost,
    warnings,
    lineOf,
    systems: systems.map(({ status }) => status.nodeInfo.osImage ?? OS),
  };
}

const options = { seed: 1, numRuns: 150 };

test("sound outputs are read whole and without a warning, in any form, wrapper and packing", async () => {
  const property = fc.asyncProperty(
    fc.array(sound, { minLength: 1, maxLength: 3 }),
    keyOf(PACKINGS),
    async (...given) => {
      const { lost, warnings, text } = await read(...given);
      expect({ lost, warnings }, text.replaceAll(LABELS, "…")).toEqual({ lost: [], warnings: [] });
    },
  );
  await fc.assert(property, options);
});

test("what is lost of an odd or damaged output is named in a warning, by its file or a line at or above it", async () => {
  // Half a row with no header above it cannot be told from prose.
  const odd = part(keyOf(FORMS), keyOf(ALL_WRAPPERS), keyOf(DAMAGE)).filter(
    ({ form, damage }) => !(/CSV|without a header/.test(form) && damage === "cut end"),
  );
  const beside = fc.array(sound, { maxLength: 1 });
  const property = fc.asyncProperty(
    beside,
    odd,
    beside,
    keyOf(PACKINGS),
    async (before, one, after, packing) => {
      const outcome = await read([...before, one, ...after], packing).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (!outcome) return;
      const { text, lost, warnings, lineOf, systems } = outcome;
      const isNamed = (name) =>
        warnings.some(({ path }) => Number(/:(\d+)$/.exec(path)?.[1] ?? 0) <= lineOf(name));
      expect(
        lost.filter((name) => !isNamed(name)),
        text.replaceAll(LABELS, "…"),
      ).toEqual([]);
      expect(
        systems.filter((each) => each !== OS),
        text.replaceAll(LABELS, "…"),
      ).toEqual([]);
    },
  );
  await fc.assert(property, { ...options, numRuns: 4 * options.numRuns });
});
