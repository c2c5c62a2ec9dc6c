import { expect, test } from "vitest";
import { day } from "@/test/fleet-builders";
import { findingChanges } from "./changes";
import { changesForSlack, changesInMarkdown } from "./render-changes";
import { VersionTally } from "./version-changes";

function changesOf(names, rest = {}) {
  const runs = names.map((clusterName, index) => ({
    id: `f${index}`,
    check: "operator-unhealthy",
    severity: "critical",
    summary: "",
    cluster: `c${index}`,
    clusterName,
    since: day(3),
  }));
  const listing = { limit: 50, titleOf: () => "An operator is unhealthy", firstSeen: () => undefined };
  const period = { from: day(2), to: day(9) };
  const coverage = { completeFrom: day(1), filling: false, unexplained: 0, stale: 0 };
  return {
    ...period,
    ...findingChanges(runs, period, listing),
    ...new VersionTally(period.from, 50).result(),
    ...coverage,
    ...rest,
  };
}

test("one cause in 500 clusters is one line", () => {
  const changes = changesOf(Array.from({ length: 500 }, (_, index) => `c${1000 + index}`));
  expect(changesForSlack(changes, "LINK").split("\n").slice(1)).toEqual([
    "Findings: 500 new, 0 fixed, 0 ageing",
    "New:",
    "• critical · An operator is unhealthy · c1000, c1001, c1002 and 497 more",
    "Updates finished: none",
    "LINK",
  ]);
  expect(changesInMarkdown(changes, "LINK")).toContain("c1009 and 490 more\n");
});

test("a name stays text, and a quiet period says what it may have missed", () => {
  const named = changesOf(["@here", "[x](y)"]);
  expect(changesForSlack(named, "")).not.toContain("@here");
  expect(changesInMarkdown(named, "")).toMatch(/`@here` and `\[x\]\(y/);
  for (const render of [changesForSlack, changesInMarkdown])
    expect(render(changesOf([], { completeFrom: day(5), stale: 2 }), "")).toMatch(
      /complete only from 2025-03-05 00:00 UTC[^]*2 clusters are stale/,
    );
});
