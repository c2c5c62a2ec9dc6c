export type Cell = string | number | boolean | null | undefined;

function field(cell: Cell): string {
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  const isFormula = typeof cell === "string" && /^[\s]*[=+\-@＝＋－＠]|^[\t\r]/.test(cell);
  const text = `${isFormula ? "'" : ""}${cell ?? ""}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The first row is the header. */
export function toCsv(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
}
