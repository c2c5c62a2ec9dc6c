import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { goCheckout, goTypes, typesPath } from "@/test/go-checkout";
import { configured } from "@/test/hash-builders";
import { skewscope } from "@/test/server";

function add(checkout, ...args) {
  const output = join(checkout, "builds.json");
  return { ...skewscope(["builds", "add", checkout, ...args, "--output", output]), output };
}

it("writes a file with which preflight predicts the new build", () => {
  const { output, stdout } = add(goCheckout(), "v0.9.0");
  expect(stdout).toContain("unlike any bundled build");
  const run = skewscope(["preflight", "-", "--operator", "v0.9.0", "--builds", output, "--format", "json"], {
    input: JSON.stringify(configured({ image: {} })),
  });
  expect(JSON.parse(run.stdout).clusters).toMatchObject([
    { verdict: "breaks", fields: expect.arrayContaining(["image.mode"]) },
  ]);
});

it("extends a copy of the bundled table, and adds nothing twice", () => {
  const checkout = goCheckout();
  copyFileSync(
    new URL("../../lib/mcs-hash/data/builds.json", import.meta.url),
    join(checkout, "builds.json"),
  );
  const before = JSON.parse(readFileSync(join(checkout, "builds.json"), "utf8")).builds;
  const { output } = add(checkout, "v0.9.0", "release-4.30");
  expect(JSON.parse(readFileSync(output, "utf8")).builds).toMatchObject([
    ...before,
    { id: "v0.9.0", releases: ["4.30"] },
  ]);
});

it("writes nothing when it refuses", () => {
  const { output, status, stderr } = add(goCheckout({ [typesPath]: goTypes("Ratio float64") }), "v0.9.0");
  expect([status, existsSync(output)]).toEqual([2, false]);
  expect(stderr).toContain("float64");
});

it("does not overwrite another kind of file", () => {
  const checkout = goCheckout();
  writeFileSync(join(checkout, "builds.json"), "notes");
  const { output, status } = add(checkout, "v0.9.0");
  expect([status, readFileSync(output, "utf8")]).toEqual([2, "notes"]);
});
