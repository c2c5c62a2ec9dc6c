// Only the rows near the screen are drawn, so the browser cannot size the columns. They are sized from the page's text.
import type { FleetCluster, FleetQuery } from "@/lib/report/fleet";
import { tagLabel } from "@/lib/report/tag-label";
import { foremostFirst, policyLabel, supportLabel } from "./fleet-labels";

export interface Column {
  label: string;
  sort?: FleetQuery["sort"];
  /** In pixels, with its padding. */
  width: number;
}

const PADDING = 12;
const GAP = 8;
const ICON = 18;

const rulers = new Map<string, CanvasRenderingContext2D | null>();

function rulerFor(font: string, size: string): CanvasRenderingContext2D | null {
  const theme = getComputedStyle(document.body);
  const ruler = document.createElement("canvas").getContext("2d");
  if (ruler)
    ruler.font = `500 ${theme.getPropertyValue(`--text-${size}`)} ${theme.getPropertyValue(`--font-${font}`)}`;
  return ruler;
}

/** In pixels, in the theme's font. Text of over `most` characters is cut, and whole in its tooltip. */
function widthOf(text: string | null | undefined, { font = "sans", size = "sm", most = 48 } = {}): number {
  if (!text) return 0;
  const key = `${font} ${size}`;
  if (!rulers.has(key)) rulers.set(key, rulerFor(font, size));
  // Some columns have tabular digits, which are all as wide as a zero.
  return rulers.get(key)?.measureText(text.slice(0, most).replace(/1/g, "0")).width ?? 0;
}

const badge = (text: string): number => widthOf(text, { size: "xs" }) + ICON + 12;
const version = (text: string | null | undefined): number => widthOf(text, { font: "mono", most: 16 });

function findingsWidth({ findings, departure, uncollectedNodes }: FleetCluster): number {
  if (departure) return badge(departure.reason) + widthOf(" 0000-00-00 00:00");
  const [worst, ...others] = foremostFirst(findings);
  if (!worst) return badge(uncollectedNodes ? "none, 000 of 000 nodes collected" : "none, when last seen");
  const more = others.length > 0 ? GAP + widthOf(`+${others.length}`, { size: "xs" }) : 0;
  const marks = Number(Boolean(worst.unchecked)) + Number(others.some((each) => each.acknowledged));
  const check = widthOf(worst.check, { font: "mono", size: "xs" });
  return badge(worst.severity) + GAP + check + more + marks * (GAP + ICON);
}

/** The most needed first, since a narrow screen has to scroll to the last. */
const COLUMNS: (Omit<Column, "width"> & { needs: (cluster: FleetCluster) => number })[] = [
  {
    label: "Cluster",
    sort: "name",
    needs: ({ name, stale, old }) => widthOf(name) + (stale || old ? GAP + badge("stale") : 0),
  },
  { label: "Findings", sort: "findings", needs: findingsWidth },
  { label: "Since (UTC)", sort: "since", needs: ({ since }) => widthOf(since && "0000-00-00 00:00") },
  {
    label: "Control plane",
    sort: "version",
    needs: (each) =>
      version(each.controlPlaneVersion) + widthOf(" ") + widthOf(policyLabel(each), { size: "xs" }),
  },
  { label: "Support", needs: (each) => widthOf(supportLabel(each)) },
  { label: "Oldest pool", sort: "pool", needs: ({ oldestPool }) => version(oldestPool) },
  { label: "Captured", sort: "captured", needs: () => widthOf("under a minute ago") },
  {
    label: "Source",
    needs: ({ source, live }) =>
      live ? widthOf(source, { most: 24 }) : ICON + widthOf(source, { most: 10 }),
  },
  { label: "Operator", needs: (each) => version(tagLabel(each) ?? each.operator) },
];

export function columnsFor(clusters: FleetCluster[]): Column[] {
  return COLUMNS.map(({ needs, ...column }) => {
    const heading = widthOf(column.label, { size: "xs" }) + (column.sort ? 12 : 0);
    return { ...column, width: Math.ceil(Math.max(heading, ...clusters.map(needs))) + PADDING };
  });
}
