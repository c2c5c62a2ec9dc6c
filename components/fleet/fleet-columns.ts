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

/** The most needed first, since a narrow screen has to scroll to the last. */
const COLUMNS: (Omit<Column, "width"> & { needs: (cluster: FleetCluster) => number })[] = [
  {
    label: "Cluster",
    sort: "name",
    needs: ({ name, stale, old }) => widthOf(name, 48) + 8 + (stale || old ? BADGE : 0),
  },
  { label: "Findings", sort: "findings", needs: ({ findings }) => (findings.length > 0 ? 224 : 200) },
  { label: "Since (UTC)", sort: "since", needs: ({ since }) => (since ? 120 : 0) },
  { label: "Control plane", sort: "version", needs: (each) => widthOf(each.controlPlaneVersion, 12) },
  { label: "Support", needs: ({ support }) => (support.until ? 140 : 60) },
  { label: "Oldest pool", sort: "pool", needs: ({ oldestPool }) => widthOf(oldestPool, 12) },
  { label: "Captured", sort: "captured", needs: () => 122 },
  { label: "Source", needs: ({ source, live }) => widthOf(source, live ? 24 : 10) + (live ? 0 : 18) },
  { label: "Operator", needs: (each) => widthOf(tagLabel(each) ?? each.operator, 16) },
  { label: "Availability", needs: () => 0 },
];

export function columnsFor(clusters: FleetCluster[]): Column[] {
  return COLUMNS.map(({ needs, ...column }) => {
    const heading = column.label.length * 5.8 + (column.sort ? 12 : 0);
    return { ...column, width: Math.ceil(Math.max(heading, ...clusters.map(needs))) + PADDING };
  });
}
