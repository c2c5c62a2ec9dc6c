import { expect, test } from "vitest";
import { cluster, day, HASH, reportOf, SKEW } from "@/test/fleet-builders";
import { readEntries, withAcknowledged, writeEntries } from "./acknowledgement-file";

const entry = (fields) =>
  `- ${Object.entries({ id: "f", reason: "known", until: "2030-01-31", ...fields })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${value}`)
    .join("\n  ")}\n`;

test.each(["1234567890123456", "1234567890e12345", "0012345678901234"])("the id %s stays text", (id) => {
  expect(readEntries(entry({ id }))[0].id).toBe(id);
});

test.each([
  ["2030-01-31", "2030-01-31T23:59:59.999Z"],
  ['"2030-01-31"', "2030-01-31T23:59:59.999Z"],
  ["2030/01/31", "2030-01-31T23:59:59.999Z"],
  ["2030-01-31T12:00:00Z", "2030-01-31T12:00:00.000Z"],
  ["2030-01-31 12:00", "2030-01-31T12:00:00.000Z"],
  ["2030-01-31 12:00 UTC", "2030-01-31T12:00:00.000Z"],
  ["2030-01-31T12:00:00+02:00", "2030-01-31T10:00:00.000Z"],
])("until: %s", (until, instant) => {
  expect(readEntries(entry({ until }))[0].until).toBe(instant);
});

test("comments, several documents and merged fields are read", () => {
  expect(readEntries("# none yet\n")).toEqual([]);
  const text = "- &a { id: a, reason: known, until: 2030-01-31 }\n- { <<: *a, id: b }\n---\n" + entry({});
  expect(readEntries(text).map(({ id, reason }) => id + reason)).toEqual(["aknown", "bknown", "fknown"]);
});

test.each([
  ["id: f\nreason: known", "it is not a list"],
  ["- f", "entry 1: Expected id, reason and until"],
  ["- id: [\n- id", "on line 2"],
  [entry({}) + entry({ reason: undefined }), "entry 2, reason: Give a reason"],
  [entry({ until: undefined }), "entry 1, until: Give a date"],
  [entry({ until: "01/02/2030" }), '"01/02/2030" is not a date'],
  [entry({ until: "2030-02-30" }), '"2030-02-30" is not a date'],
  [entry({ until: "2030-01-31 25:00" }), "is not a date"],
  [entry({ id: undefined }), "Give either a finding's id or a cause"],
  [entry({ ticket: "javascript:alert(1)" }), "ticket: Expected an https://"],
  [entry({ ticket: "https://me:secret@example.com/1" }), "with no password"],
])("%j is refused", (text, message) => {
  expect(() => readEntries(text)).toThrow(message);
});

test("what the server writes is read back the same", () => {
  const written = { id: "12e3", reason: "a: b\n- #c", until: day(9), by: "null", subjects: 2 };
  expect(readEntries(writeEntries([{ ...written, confidence: null }]))).toEqual([written]);
  expect(readEntries(writeEntries([]))).toEqual([]);
});

test("an entry marks its findings until it expires or they get worse, and says when it does not", () => {
  const fails = { [SKEW]: "critical", [HASH]: "critical" };
  const report = reportOf(day(1), [cluster("a", { fails }), cluster("b", { fails })]);
  const known = { reason: "known", until: day(9) };
  const entries = [
    { ...known, cause: HASH },
    { ...known, id: `${SKEW}@id-a`, until: day(5) },
    { ...known, id: `${SKEW}@id-b`, severity: "warning" as const },
    { ...known, id: "other" },
  ];
  const marked = (now) => withAcknowledged(report, entries, now).findings.filter((each) => each.acknowledged);
  expect(marked(day(4)).map(({ id }) => id)).toEqual([`${SKEW}@id-a`, `${HASH}@id-a`, `${HASH}@id-b`]);
  expect(marked(day(9))).toEqual([]);
  expect(withAcknowledged(report, entries, day(5)).unusedAcknowledgements).toMatchObject([
    { why: "expired" },
    { why: "worse", message: expect.stringContaining("from warning to critical") },
    { why: "unmatched", id: "other" },
  ]);
});

test("a secret in a reason is masked", () => {
  const [{ reason }] = readEntries(entry({ reason: "Proxy http://sre:hunter22@proxy:3128 is down" }));
  expect(reason).toBe("Proxy http://proxy:3128 is down");
});
