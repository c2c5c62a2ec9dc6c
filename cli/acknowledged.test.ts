import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { hostedCluster, nodePool } from "@/test/builders";
import { scratchDir, skewscope } from "@/test/server";

const folder = scratchDir();
afterAll(() => rmSync(folder, { recursive: true }));

const input = JSON.stringify({
  kind: "List",
  items: [hostedCluster("a", "4.18.1"), nodePool("a", "np", "4.14.1")],
});
const [, id] = /id: (\w+)/.exec(skewscope(["check", "-"], { input }).stdout);
const KNOWN = `- id: ${id}\n  reason: <b>next window</b>\n  until: 2999-01-31\n`;

function check(yaml, format = "text") {
  const file = join(folder, "known.yaml");
  writeFileSync(file, yaml);
  return skewscope(["check", "-", "--acknowledged", file, "--format", format], { input });
}

test.each([
  ["text", /^Only acknowledged findings: 1 critical[^]*Acknowledged until 2999-01-31 23:59 UTC: <b>next/],
  ["json", /"severity": "critical"[^]*"acknowledged": {\s+"reason": "<b>next window<\/b>"/],
  ["junit", /failures="0"[^]*<skipped message="Acknowledged until 2999-01-31 23:59 UTC: &#60;b/],
  ["html", /<h2>Acknowledged<\/h2>[^]*UTC: &[^<]*next window/],
])("in %s an acknowledged finding is listed, and does not fail the run", (format, listed) => {
  expect(check(`\ufeff${KNOWN.replaceAll("\n", "\r\n")}`, format)).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(listed),
  });
});

test("an entry that has expired or matches nothing gets a word, and a bad file stops the run", () => {
  const { status, stderr } = check(KNOWN.replace("2999", "2001") + KNOWN.replace(id, "other"));
  expect(status).toBe(1);
  expect(stderr).toMatch(new RegExp(`${id} expired on 2001-01-31[^]*1 entry matches no finding: other`));
  expect(check(`- id: ${id}\n  until: 2999-01-31`)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("known.yaml: entry 1, reason: Give a reason."),
  });
});
