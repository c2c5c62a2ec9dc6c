// Tables in Markdown or Jira markup, whose cells stand between pipes.

const SEPARATOR = /(?<!\\)[|│]/;
/** Jira doubles the pipes around a heading. */
const HEADING_SEPARATOR = /(?<!\\)\|\|?/;
const OPENING = /^([|│]|NAME(SPACE)?\s*\|)/i;
const MARKUP = /^(\*\*?|`|\{\{)(\S.*?)(\1|\}\})$/;
const RULE = /^[-:=]*$/;

function plain(cell: string): string {
  return cell
    .trim()
    .replace(MARKUP, "$2")
    .replace(/\\([^\w\s"])/g, "$1")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">");
}

/**
 * A row's cells, with the empty ones outside its outer pipes. Without such pipes, a line is a row only
 * if it has as many cells as the one `above`.
 */
export function pipedCells(line: string, above: string[] | undefined): string[] | undefined {
  const opens = OPENING.test(line);
  if (!opens && !above) return undefined;
  const cells = line.split(line.startsWith("||") ? HEADING_SEPARATOR : SEPARATOR).map(plain);
  if (opens ? !above && cells.length < 4 : cells.length !== above?.length) return undefined;
  const isHeader = /^name(space)?$/i.test(cells.find(Boolean) ?? "");
  return isHeader ? cells.map((cell) => cell.toUpperCase()) : cells;
}

/** The row much as `oc` printed it. The rule below a header says nothing. */
export function unpiped(cells: string[]): string {
  const filled = cells.filter((cell) => !RULE.test(cell));
  return filled.every((cell) => /^(\.{3}|…)$/.test(cell)) ? (filled[0] ?? "") : filled.join("   ");
}
