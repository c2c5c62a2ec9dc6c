import { digestOf } from "@/lib/capture/digest";
import type { KnowledgeFiles } from "@/lib/report/knowledge";
import type { Database } from "./tables";

/** What the store keeps a file under. */
export function digestOfFile(file: KnowledgeFiles[keyof KnowledgeFiles][number]): string {
  return digestOf(JSON.stringify(file));
}

export async function addKnowledgeFile<Kind extends keyof KnowledgeFiles>(
  db: Database,
  kind: Kind,
  file: KnowledgeFiles[Kind][number],
): Promise<void> {
  const body = JSON.stringify(file);
  await db
    .insertInto("knowledge_files")
    .values({ digest: digestOfFile(file), kind, body, added_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.column("digest").doNothing())
    .execute();
}

export async function loadKnowledgeFiles(db: Database): Promise<KnowledgeFiles> {
  const rows = await db
    .selectFrom("knowledge_files")
    .selectAll()
    .orderBy("added_at")
    .orderBy("digest")
    .execute();
  const files = <Kind extends keyof KnowledgeFiles>(kind: Kind): KnowledgeFiles[Kind] =>
    rows
      .filter((row) => row.kind === kind)
      .map((row): unknown => JSON.parse(row.body)) as KnowledgeFiles[Kind];
  return { catalogue: files("catalogue"), builds: files("builds") };
}

/** Gives false if the store has no file with this digest. */
export async function removeKnowledgeFile(
  db: Database,
  kind: keyof KnowledgeFiles,
  digest: string,
): Promise<boolean> {
  const { numDeletedRows } = await db
    .deleteFrom("knowledge_files")
    .where("kind", "=", kind)
    .where("digest", "=", digest)
    .executeTakeFirst();
  return numDeletedRows > 0;
}
