// All that differs between SQLite and PostgreSQL. Nothing connects before the first query.
import Sqlite from "better-sqlite3";
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type KyselyPlugin,
  OperationNodeTransformer,
  PostgresDialect,
  type PrimitiveValueListNode,
  SqliteDialect,
  SqliteDriver,
  type TransactionSettings,
  type ValueNode,
} from "kysely";
import pg from "pg";
import type { Database } from "./tables";

const withoutNul = (value: unknown): unknown =>
  typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value;

class NulReplacer extends OperationNodeTransformer {
  protected override transformValue(node: ValueNode): ValueNode {
    return { ...node, value: withoutNul(node.value) };
  }

  protected override transformPrimitiveValueList(node: PrimitiveValueListNode): PrimitiveValueListNode {
    return { ...node, values: node.values.map(withoutNul) };
  }
}

/** PostgreSQL's text cannot hold a NUL. SQLite's can, but then the store could not be moved. */
const replaceNul: KyselyPlugin = {
  transformQuery: ({ node }) => new NulReplacer().transformNode(node),
  transformResult: async ({ result }) => result,
};

/** A plain "begin" fails at its first write if another process wrote meanwhile. "begin immediate" waits its turn. */
class WaitingSqliteDriver extends SqliteDriver {
  override async beginTransaction(
    connection: DatabaseConnection,
    settings?: TransactionSettings,
  ): Promise<void> {
    const begin = settings?.accessMode === "read only" ? "begin" : "begin immediate";
    await connection.executeQuery(CompiledQuery.raw(begin));
  }
}

/** An empty name gives a temporary database, which is gone once it is closed or its process ends. */
export function sqliteStore(file: string): Database {
  const config = {
    async database() {
      const database = new Sqlite(file, { timeout: 30_000 });
      // An acknowledged upload must outlast a power cut, and a deleted one must leave the file.
      database.pragma("synchronous = FULL");
      database.pragma("secure_delete = ON");
      // A migration or an import can make the write-ahead log as large as the store, and it would stay so.
      database.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
      return database;
    },
  };
  const dialect = Object.assign(new SqliteDialect(config), {
    createDriver: () => new WaitingSqliteDriver(config),
  });
  return new Kysely({ dialect, plugins: [replaceNul] });
}

// Without these, a replica whose machine vanished would hold its locks for two hours.
const NOTICE_DEAD_REPLICAS = CompiledQuery.raw(
  "select set_config('tcp_keepalives_idle', '30', false), set_config('tcp_keepalives_interval', '5', false)",
);

export function postgresStore(connectionString: string): Database {
  const pool = new pg.Pool({
    connectionString,
    fallback_application_name: "skewscope",
    connectionTimeoutMillis: 20_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
  // A lost connection fails its query, and the pool replaces it. Unheard, its error event would end the process.
  const ignore = (): void => {};
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  const dialect = new PostgresDialect({
    pool,
    onCreateConnection: async (connection) => void (await connection.executeQuery(NOTICE_DEAD_REPLICAS)),
  });
  return new Kysely({ dialect, plugins: [replaceNul] });
}
