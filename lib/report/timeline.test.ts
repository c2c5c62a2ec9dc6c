import { expect, test } from "vitest";
import { cluster, day, reportOf, SKEW } from "@/test/fleet-builders";
import { statesOf } from "./cluster-state";
import { timelineOf } from "./timeline";

function story(...states) {
  const moments = states.map((state, index) => ({
    snapshotId: `s${index}`,
    capturedAt: day(index + 1),
    live: true,
    state: state && statesOf(reportOf(day(index + 1), [cluster("a", state)]))[0].state,
  }));
  return timelineOf(moments)
    .reverse()
    .map(({ snapshotId, event, findings, changes, unchanged }) =>
      [
        snapshotId,
        event,
        ...findings.map((each) => each.outcome),
        ...changes.map((each) => each.after),
        unchanged?.lastId,
      ]
        .filter(Boolean)
        .join(" "),
    );
}

const failing = { fails: { [SKEW]: "critical" } };
const blind = { unknown: [SKEW], version: null };

test("snapshots in which nothing changed fold into the one before", () => {
  expect(story({}, {}, failing, failing, failing, { version: "4.18.1" }, null)).toEqual([
    "s0 first 4.17.20 s1",
    "s2 changed new s4",
    "s5 changed fixed 4.18.1",
    "s6 gone",
  ]);
});

test("what went uncollected is said once, and is not new when it is seen again", () => {
  expect(story(failing, blind, blind, failing, blind, {})).toEqual([
    "s0 first new 4.17.20",
    "s1 changed not-collected s2",
    "s3 changed unchanged",
    "s4 changed not-collected",
    "s5 changed fixed",
  ]);
});
