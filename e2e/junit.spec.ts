// Here, because Chromium has a strict XML parser.
import { expect, test } from "@playwright/test";
import { demoArchive } from "../lib/demo/archive";
import { renderJunit } from "../lib/report/render-junit";
import { skewscope } from "../test/server";

const parse = (page, xml) =>
  page.evaluate((xml) => {
    const document = new DOMParser().parseFromString(xml, "application/xml");
    const fault = document.querySelector("parsererror");
    if (fault) throw new Error(fault.textContent);
    const cases = [...document.querySelectorAll("testcase")].map((each) => ({
      suite: each.getAttribute("classname"),
      result: each.firstElementChild?.tagName ?? "pass",
      message: each.firstElementChild?.getAttribute("message"),
    }));
    return { cases, failures: Number(document.documentElement.getAttribute("failures")) };
  }, xml);

test("check --format junit fails each critical finding, and passes only what passed", async ({ page }) => {
  const input = Buffer.from(await new Response(await demoArchive()).arrayBuffer());
  const report = JSON.parse(skewscope(["check", "-", "--format", "json"], { input }).stdout);
  const { status, stdout } = skewscope(["check", "-", "--format", "junit"], { input });
  const { cases, failures } = await parse(page, stdout);
  const critical = report.findings
    .filter(({ severity }) => severity === "critical")
    .map(({ summary }) => summary);
  const messages = (wanted) => cases.filter(({ result }) => result === wanted).map(({ message }) => message);
  expect([status, failures]).toEqual([1, critical.length]);
  expect(messages("failure").sort()).toEqual(critical.sort());
  expect(messages("system-out")).toHaveLength(report.findings.length - critical.length);
  expect(messages("pass")).toHaveLength(report.clusters.flatMap(({ passed }) => passed).length);
});

test("what was not checked never passes, and a cluster's text stays text", async ({ page }) => {
  const empty: any = { clusters: [], findings: [], unknowns: [], warnings: [] };
  expect((await parse(page, renderJunit(empty))).cases).toEqual([
    { suite: "input", result: "skipped", message: "Nothing could be checked" },
  ]);

  const text = `"/><a>]]>&amp;\0\ud800\uffff😀`;
  const kept = `"/><a>]]>&amp; \ufffd\ufffd😀`;
  const report = {
    ...empty,
    clusters: [{ key: "a", name: text, passed: [] }],
    unknowns: [{ cluster: "a", check: "version-skew", missing: text, howToCollect: text }],
    warnings: [{ path: text, message: text, truncated: true }],
  };
  expect((await parse(page, renderJunit(report))).cases).toEqual([
    { suite: kept, result: "skipped", message: kept },
    { suite: "input", result: "error", message: kept },
  ]);
});
