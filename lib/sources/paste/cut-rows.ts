// Tells what a terminal's width, or the end of a selection, took from a table.
import { type Cells, type Header, isStartOfColumn } from "./cells";
import type { TableKind } from "./table-kinds";

const WHOLE_VALUES: Record<string, RegExp> = {
  // From 4.16 to 4.18 the name has no code name at its end.
  "OS-IMAGE": /\)$| 41[6-8]\.\d+\.\d{12}-\d+$/,
  "KERNEL-VERSION": /(\)|x86_64|aarch64|ppc64le|s390x)$/,
};

/** The column at which a header stops, if `oc` prints more. One that also lacks an earlier column was trimmed by hand. */
export function cutColumn({ columns }: Header, { neverLast = [] }: TableKind): string | undefined {
  const last = columns.at(-1)?.text ?? "";
  const isCutBetween = neverLast.includes(last) && columns.some(({ text }) => text === neverLast[0]);
  return isCutBetween || isStartOfColumn(last) ? last : undefined;
}

/** Half an OS's name would be compared with a whole one. The other columns are as wide as their values. */
export function dropCutValue(cells: Cells, column: string): void {
  if (WHOLE_VALUES[column]?.test(cells.get(column) ?? "") === false) cells.delete(column);
}

/** Labels are sorted, and a node's role comes late among them. Says whether the last had to go. */
export function dropCutLabel(cells: Cells): boolean {
  const labels = cells.get("LABELS") ?? "";
  const lacksRole =
    cells.has("ROLES") && labels.startsWith("beta.kubernetes.io/") && !/[,/](node-)?role/.test(labels);
  const end = Math.max(0, labels.lastIndexOf(","));
  if (!labels || (!lacksRole && labels.includes("=", end))) return false;
  if (end > 0) cells.set("LABELS", labels.slice(0, end));
  else cells.delete("LABELS");
  return true;
}

/** A row that has too little left to look like one is known by its place, and by a start like its neighbour's. */
export function isStumpOfRow(text: string, above: string, isRowBelow: boolean): boolean {
  const [name = "", next] = text.split(/\s+/, 2);
  if (!/^[a-z][a-z0-9./-]*$/.test(name)) return false;
  if (!next && isRowBelow) return true;
  const [nameAbove = "", nextAbove = ""] = above.split(/\s+/, 2);
  if (name.slice(0, 3) !== nameAbove.slice(0, 3)) return false;
  if (!next) return nameAbove.startsWith(name) || /[\d-]/.test(name);
  // A remark begins with a row's name too, and goes on with an ordinary word.
  return (
    name !== nameAbove &&
    (!/^[a-z]/.test(next) || next.startsWith(nextAbove.slice(0, Math.min(3, next.length))))
  );
}
