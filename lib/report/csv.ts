export type Cell = string | number | boolean | null | undefined;

/** A terminal that prints the file would obey them. Lines and tabs are kept, inside quotes. */
const CONTROL = /[^\P{Cc}\t\r\n]|[\u202a-\u202e\u2066-\u2069]/gu;

function field(cell: Cell): string {
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  const plain = `${cell ?? ""}`.replace(CONTROL, " ");
  const isFormula = typeof cell === "string" && /^[\s]*[=+\-@＝＋－＠]|^[\t\r]/.test(plain);
  const text = `${isFormula ? "'" : ""}${plain}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The first row is the header. */
export function toCsv(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
}
