import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { describe, expect, test } from "vitest";
import { fail, pass, unknown } from "@/lib/cluster/check";
import { hostedCluster, runCheck } from "@/test/builders";
import { toCsv } from "./csv";
import { renderHtml } from "./render-html";
import { renderMarkdown } from "./render-markdown";
import { renderSlack } from "./render-slack";
import { renderText } from "./render-text";
import { rowsOf } from "./stories";
import { verdictOf } from "./verdict";

const LINK = "https://skewscope.example/s/abc";

const fault = (text, overrides = {}) =>
  fail({
    cause: text,
    severity: "critical",
    confidence: "confirmed",
    subjects: [{ kind: "Node", name: text }],
    summary: text,
    remedy: text,
    evidence: [{ label: text, value: text, source: text }],
    commands: [{ on: "guest", text }],
    ...overrides,
  });

const reportOf = (outcomes, name = "prod") =>
  runCheck({ id: "some-check", needs: () => [], run: () => outcomes }, [
    { ...hostedCluster("a", "4.17.15"), metadata: { namespace: "clusters", name } },
  ]);

/** The same text in every place that a cluster can reach. */
const reportFullOf = (text) => ({
  ...reportOf([fault(text), unknown({ missing: text, howToCollect: text })], text),
  warnings: [{ path: text, message: text, truncated: true }],
});

const PIECES = [
  "@here",
  "<!channel>",
  "<@U1>",
  "#general",
  "http://evil.example",
  "www.evil.com",
  "a@evil.com",
  "[x](y)",
  "![x](y)",
  "<img src=x>",
  "</style>",
  "`",
  "```",
  "\\",
  "\n",
  "\r",
  " ",
  "# ",
  "\u001b]0;x\u0007",
  "a",
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join(""));
const forHostileText = (check) =>
  fc.assert(
    fc.property(hostile, (text) => void check(reportFullOf(text))),
    { seed: 1, numRuns: 150 },
  );

describe("text from a cluster stays text", () => {
  test("in Slack", () => {
    forHostileText((report) => {
      const lines = renderSlack(report, LINK).split("\n");
      expect(lines).toHaveLength(6);
      const text = lines.slice(0, -1).join();
      expect(text).not.toMatch(/@here|<[!@]|:\/\//);
      expect(text.replace(/`[^`]+`/g, "")).not.toMatch(/[@#`]|\w\.[a-z]/);
    });
  });

  test("in Markdown", () => {
    forHostileText((report) => {
      const page = renderToStaticMarkup(
        createElement(Markdown, { remarkPlugins: [remarkGfm] }, renderMarkdown(report, LINK)),
      );
      expect(page.match(/<(a|img) [^>]*>/g)).toEqual([`<a href="${LINK}">`]);
      expect(page.replace(/<code[^]*?<\/code>/g, "")).not.toMatch(/@\w|#[a-w]/);
    });
  });

  test("in HTML", () => {
    const tags = (report) =>
      renderHtml(report)
        .match(/<\/?(?!code)\w+/g)
        .filter((tag) => !tag.includes("code"));
    forHostileText((report) => expect(tags(report)).toEqual(tags(reportFullOf("plain"))));
  });

  test("in a terminal", () => {
    forHostileText((report) =>
      expect(renderText(report, { paint: (_, text) => text, columns: 80 })).not.toMatch(/[^\P{Cc}\n]/u),
    );
  });

  test("in a spreadsheet", () => {
    expect(toCsv([["=1+1", " @x", "-3.10.0", -3, 'a,"b"', null]])).toBe(
      `'=1+1,' @x,'-3.10.0,-3,"a,""b""",\r\n`,
    );
    expect(toCsv([["a\u001b[2J\0b", "\u0007=1"]])).toBe("a [2J b,' =1\r\n");
  });
});

test("a name is whole in Slack and Markdown, and Markdown says what is at fault", () => {
  const name = "master-3.ose.example.invalid";
  const report = reportOf([
    fault(`It runs on ${name}, since 12:30.`, { subjects: [{ kind: "Node", name }] }),
  ]);
  for (const text of [renderSlack(report, LINK), renderMarkdown(report, LINK)]) {
    expect(text).toContain(`It runs on \`${name}\`, since 12:30.`);
    expect(text).not.toContain("\u200b");
  }
  expect(renderMarkdown(report, LINK)).toContain(`At fault: Node \`${name}\``);
});

test("a command in a warning can be copied from Markdown, and so can a name before 's", () => {
  const warnings = [{ path: "a.zst", message: "Unpack it with `zstd -dc a.zst > unpacked`." }];
  const markdown = renderMarkdown({ ...reportOf([fault("w.example's disk is full.")]), warnings }, LINK);
  expect(markdown).toContain("- `a.zst`: Unpack it with `zstd -dc a.zst > unpacked`");
  expect(markdown).toContain("`w.example`'s disk");
});

describe("one cause in many clusters", () => {
  const names = Array.from({ length: 14 }, (_, index) => `prod-${index + 10}`);
  const run = ({ name, role }) =>
    role === "hosted"
      ? [
          fault(`${name} hashes image differently.`, { trait: "image" }),
          ...(name === "prod-12" ? [fault("It hashes proxy differently.", { trait: "proxy" })] : []),
        ]
      : [];
  const report = runCheck(
    { id: "some-check", needs: () => [], run },
    names.map((name) => hostedCluster(name, "4.17.15")),
  );

  test("is one bullet in Slack", () => {
    expect(renderSlack(report, LINK).match(/^•.*/gm)).toEqual([
      "• [critical] 14 clusters, such as prod-10: prod-10 hashes image differently.",
      "• [critical] prod-12: It hashes proxy differently.",
    ]);
  });

  test("is one section that names each cluster, in text, Markdown and HTML", () => {
    const page = renderHtml(report);
    const shown = page.slice(0, page.indexOf("What the nodes run"));
    const text = renderText(report, { paint: (_, each) => each, columns: 80 });
    const markdown = renderMarkdown(report, LINK);
    expect(
      [text.match(/^CRITICAL/gm), markdown.match(/^### /gm), shown.match(/<article>/g)].map(
        (each) => each.length,
      ),
    ).toEqual([2, 2, 2]);
    for (const name of names) for (const each of [text, markdown, shown]) expect(each).toContain(name);
    expect(shown.match(/<summary>What to do, and the proof/g)).toHaveLength(2);
    expect(page).toContain("<summary>Each of 14 clusters</summary>");
  });

  test("is a result of another only in the clusters where it is", () => {
    const at = (cluster, causeId, causedBy) => ({
      id: cluster + causeId,
      check: "c",
      cluster,
      causeId,
      causedBy,
    });
    const findings = [
      at("a", "stuck", ["adrain"]),
      at("b", "stuck", ["bdrain"]),
      at("c", "stuck"),
      at("b", "drain"),
      at("a", "drain"),
    ];
    expect(
      rowsOf(findings).map(({ finding, clusters, depth }) => [finding.causeId, clusters.toSorted(), depth]),
    ).toEqual([
      ["drain", ["a", "b"], 0],
      ["stuck", ["a", "b"], 1],
      ["stuck", ["c"], 0],
    ]);
  });
});

test("Slack gets ten lines at most: verdict, cluster and time, the top findings, a bare link", () => {
  const many = Array.from({ length: 30 }, (_, index) => fault(`Fault ${index} on 4.15.25.`));
  const report = {
    ...reportOf([...many, unknown({ missing: "m", howToCollect: "c" })]),
    warnings: [{ path: "p", message: "m", truncated: true }],
  };
  const lines = renderSlack(report, LINK).split("\n");
  expect(lines).toHaveLength(10);
  expect(lines.slice(0, 2)).toEqual([
    "Skewscope: 30 critical findings",
    "prod · captured 2025-03-01 12:00 UTC",
  ]);
  expect(lines.slice(-3)).toEqual([
    "• [critical] Fault 4 on 4.15.25.",
    "25 more findings · 1 check could not tell",
    LINK,
  ]);
});

test.each([
  [[pass], "No findings: 4.17.15, control plane settled; 1 check passed"],
  [[], "Nothing could be checked"],
  [[unknown({ missing: "m", howToCollect: "c" })], "Nothing could be checked"],
  [[fault("a"), fault("b", { confidence: "suspected" })], "1 critical finding and 1 warning"],
])("the verdict claims no more than was checked: %#", (outcomes, verdict) => {
  expect(verdictOf(reportOf(outcomes))).toBe(verdict);
});

test("a finding's id comes from its cause alone", () => {
  const idOf = (outcome) => reportOf([outcome]).findings[0].id;
  expect(idOf(fault("reworded", { cause: "a", severity: "info" }))).toBe(idOf(fault("a")));
  expect(idOf(fault("a", { cause: "b" }))).not.toBe(idOf(fault("a")));
});
