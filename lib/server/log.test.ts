import { expect, test } from "vitest";
import { createLog } from "./log";

test("of an error, nothing is logged that a library hung on it", () => {
  const lines = [];
  const log = createLog({ logLevel: "info" }, { write: (line) => lines.push(line) });
  const cause = { body: { access_token: "hunter2" } };
  const err = Object.assign(new Error("Ended", { cause }), {
    code: "57P01",
    client: { password: "hunter2" },
  });
  log.error({ err }, "request failed");
  expect(JSON.parse(lines[0])).toMatchObject({
    level: "error",
    msg: "request failed",
    err: { code: "57P01", message: "Ended" },
  });
  expect(lines[0]).not.toContain("hunter2");
});
