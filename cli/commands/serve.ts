import { homedir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { type KnowledgeOptions, readKnowledgeFiles, withKnowledgeOptions } from "../options";

const defaultDataDir = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "skewscope");

export const serve = withKnowledgeOptions(new Command("serve"))
  .description("start the dashboard")
  .addOption(new Option("--port <number>", "0 picks a free one").default("3000").env("SKEWSCOPE_PORT"))
  .addOption(
    new Option("--host <address>", "the address to listen on").default("127.0.0.1").env("SKEWSCOPE_HOST"),
  )
  .addOption(
    new Option("--data-dir <folder>", "where the SQLite store is")
      .default(defaultDataDir)
      .env("SKEWSCOPE_DATA_DIR"),
  )
  .action(async (options: KnowledgeOptions) => {
    const { parseSettings } = await import("@/lib/server/settings");
    const settings = parseSettings({ ...options, databaseUrl: process.env.DATABASE_URL || undefined });
    const { startServer } = await import("@/lib/server/start");
    const server = await startServer(settings, await readKnowledgeFiles(options));
    console.log(`Skewscope is at ${server.url}`);
    for (const signal of ["SIGINT", "SIGTERM"])
      process.once(signal, () => void server.close().then(() => process.exit(0)));
  });
