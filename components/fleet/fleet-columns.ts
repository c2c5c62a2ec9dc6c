// Only the rows near the screen are drawn, so the browser cannot size the columns. They are sized from the page's text.
import type { FleetCluster, FleetQuery } from "@/lib/report/fleet";
import { tagLabel } from "@/lib/report/tag-label";

export interface Column {
  label: string;
  sort?: FleetQuery["sort"];
  /** In pixels, with its padding. */
  width: number;
}

const PADDING = 16;
const BADGE = 66;

/** Enough for most text at the table's size. A longer one is cut, and whole in its tooltip. */
const widthOf = (text: string | null | undefined, most: number): number =>
  Math.min(text?.length ?? 0, most) * 7.9;

const COLUMNS: (Omit<Column, "width"> & { needs: (cluster: FleetCluster) => number })[] = [
  { label: "Cluster", sort: "name", needs: ({ name }) => widthOf(name, 48) },
  {
    label: "Findings",
    sort: "findings",
    needs: ({ findings: [worst] }) => (worst ? 108 + widthOf(worst.check, 18) * 0.92 : 190),
  },
  { label: "Since (UTC)", sort: "since", needs: ({ since }) => (since ? 122 : 0) },
  { label: "Control plane", sort: "version", needs: (each) => widthOf(each.controlPlaneVersion, 12) },
  { label: "Support", needs: ({ support }) => (support.until ? 140 : 60) },
  { label: "Oldest pool", sort: "pool", needs: ({ oldestPool }) => widthOf(oldestPool, 12) },
  { label: "Operator", needs: (each) => widthOf(tagLabel(each) ?? each.operator, 16) },
  { label: "Availability", needs: () => 0 },
  {
    label: "Source",
    needs: ({ source, live, stale, old }) =>
      widthOf(source, 14) + (live ? 0 : 18) + (stale || old ? BADGE : 0),
  },
  { label: "Captured", sort: "captured", needs: () => 122 },
];

export function columnsFor(clusters: FleetCluster[]): Column[] {
  return COLUMNS.map(({ needs, ...column }) => {
    const heading = column.label.length * 6.2 + (column.sort ? 16 : 0);
    return { ...column, width: Math.ceil(Math.max(heading, ...clusters.map(needs))) + PADDING };
  });
}
