/** Few enough rows for one statement: SQLite takes 32,766 parameters. */
export function inBatches<T>(items: T[], size = 1000): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
