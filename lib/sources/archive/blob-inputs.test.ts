import { expect, test } from "vitest";
import { inspectTree, tarGz, zip } from "@/test/archives";
import { node } from "@/test/builders";
import { blobInputs } from "./blob-inputs";
import { readInputs } from "./read-inputs";

test("keeps archives of one name apart, and reports progress through all of them", async () => {
  const packed = [await zip(inspectTree([node("a")])), await tarGz(inspectTree([node("b")]))];
  const files = packed.map((content) => ({ path: "must-gather", content: new Blob([content]) }));
  const positions = [];
  const capture = await readInputs(blobInputs(files, (position) => positions.push(position)));
  expect(capture.roots.map((root) => root.objects.Node.length)).toEqual([1, 1]);
  expect(positions.at(-1)).toBe(packed[0].length + packed[1].length);
});
