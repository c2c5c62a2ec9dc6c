import { expect, test, vi } from "vitest";
import { periodQuery } from "@/lib/api/endpoints/changes";
import { periodOf } from "./period";

const read = (query) => Object.values(periodOf(periodQuery.parse(query))).join(" ");

test("a period is in UTC whatever the server's zone, and a last day counts whole", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(read({ from: "2025-03-01", to: "2025-03-01" })).toBe(
    "2025-03-01T00:00:00.000Z 2025-03-01T23:59:59.999Z",
  );
  for (const to of ["2025-03-08T08:00", "2025-03-08T08:00Z", "2025-03-08T09:00+01:00"])
    expect(read({ to })).toBe("2025-03-01T08:00:00.000Z 2025-03-08T08:00:00.000Z");
  expect(read({ to: "2025-03-08T08:00:00+02:00", days: "1" })).toBe(
    "2025-03-07T06:00:00.000Z 2025-03-08T06:00:00.000Z",
  );
  vi.unstubAllEnvs();
});

test("it ends no later than now, and one that cannot be read or is empty is refused", () => {
  expect(Date.parse(periodOf(periodQuery.parse({ to: "2999-01-01" })).to)).toBeLessThanOrEqual(Date.now());
  for (const from of ["last week", "2025-02-30", "01/03/2025"])
    expect(() => read({ from })).toThrow(/Expected a date/);
  for (const query of [{ from: "2999-01-01" }, { from: "2025-03-02", to: "2025-03-01" }])
    expect(() => read(query)).toThrow(/must start before/);
});
