import { expect, test } from "vitest";
import { onBothStores } from "@/test/stores";
import { addKnowledgeFile, loadKnowledgeFiles } from "./knowledge-files";

onBothStores((newStore) => {
  test("a file is kept once, under its kind, however many add it at once", async () => {
    const { db } = await newStore();
    const [catalogue, builds] = [{ releases: [] }, { builds: [] }];
    await Promise.all([1, 2, 3].map(() => addKnowledgeFile(db, "catalogue", catalogue)));
    await addKnowledgeFile(db, "builds", builds);
    expect(await loadKnowledgeFiles(db)).toEqual({ catalogue: [catalogue], builds: [builds] });
  });
});
