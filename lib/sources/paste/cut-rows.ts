// Tells what a terminal's width, or the end of a selection, took from a table.
import { type Cells, type Header, isStartOfColumn } from "./cells";
import type { TableKind } from "./table-kinds";

const WHOLE_VALUES: Record<string, RegExp> = {
  "OS-IMAGE": /\)$/,
  "KERNEL-VERSION": /(\)|x86_64|aarch64|ppc64le|s390x)$/,
};

/** The column at which a header stops, if `oc` prints more. */
export function cutColumn({ columns }: Header, { neverLast = [] }: TableKind): string | undefined {
  const last = columns.at(-1)?.text ?? "";
  return neverLast.includes(last) || isStartOfColumn(last) ? last : undefined;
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

const SENTENCE = /\s(is|was|has|are|and|the)\s/;

/** A row that has too little left to look like one is known by its place, and by a name like its neighbour's. */
export function isStumpOfRow(text: string, above: string, isRowBelow: boolean): boolean {
  if (/^[a-z][a-z0-9.-]*$/.test(text) && isRowBelow) return true;
  return /^[a-z]/.test(text) && text.slice(0, 3) === above.slice(0, 3) && !SENTENCE.test(text);
}
