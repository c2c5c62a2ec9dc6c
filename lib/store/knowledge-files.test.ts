import { expect, test } from "vitest";
import { digestOf } from "@/lib/capture/digest";
import { onBothStores } from "@/test/stores";
import { addKnowledgeFile, loadKnowledgeFiles, removeKnowledgeFile } from "./knowledge-files";

onBothStores((newStore) => {
  test("a file is kept once, under its kind, however many add it at once", async () => {
    const { db } = await newStore();
    const [catalogue, builds] = [{ releases: [] }, { builds: [] }];
    await Promise.all([1, 2, 3].map(() => addKnowledgeFile(db, "catalogue", catalogue)));
    await addKnowledgeFile(db, "builds", builds);
    expect(await loadKnowledgeFiles(db)).toEqual({ catalogue: [catalogue], builds: [builds] });
  });

  test("a file is removed only as its own kind", async () => {
    const { db } = await newStore();
    await addKnowledgeFile(db, "builds", { builds: [] });
    const digest = digestOf('{"builds":[]}');
    expect(await removeKnowledgeFile(db, "catalogue", digest)).toBe(false);
    expect(await removeKnowledgeFile(db, "builds", digest)).toBe(true);
    expect(await loadKnowledgeFiles(db)).toEqual({ catalogue: [], builds: [] });
  });
});
