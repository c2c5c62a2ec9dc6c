import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CHECKS } from "./checks";

const SECTIONS = ["What it means", "How to confirm it", "What to do", "When it does not apply"];

test.each(CHECKS)("$id has its file, its test and its page", ({ id, screen }) => {
  expect(readdirSync(`lib/${screen}/checks`)).toEqual(expect.arrayContaining([`${id}.ts`, `${id}.test.ts`]));
  const headings = readFileSync(`docs/checks/${id}.md`, "utf8").match(/(?<=^## ).+/gm);
  expect(headings).toEqual(expect.arrayContaining(SECTIONS));
});

test("every page is that of a listed check", () => {
  expect(readdirSync("docs/checks").sort()).toEqual(CHECKS.map(({ id }) => `${id}.md`).sort());
});
