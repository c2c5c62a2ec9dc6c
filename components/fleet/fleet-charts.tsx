"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, TOOLTIP } from "@/components/ui/chart-style";
import { pushQuery, type QueryChanges } from "@/components/ui/query-link";
import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { minorOf } from "@/lib/release/version";
import type { FleetOverview } from "@/lib/report/fleet";

const MOST_BARS = 8;

interface Props<Row> {
  title: string;
  rows: Row[];
  /** Stacked from the bottom. `filter` says what a click on a bar shows in the table. */
  series: { name: string & keyof Row; colour: string; filter?: (row: Row) => QueryChanges }[];
}

/** The filters beside the table do the same from the keyboard. */
function Chart<Row extends { label: string }>({ title, rows, series }: Props<Row>): ReactNode {
  return (
    <figure aria-label={title} className="panel flex h-32 min-w-0 flex-1 flex-col px-3 pt-1.5">
      <figcaption className="flex items-center gap-2 text-xs whitespace-nowrap text-muted">
        <span className="grow truncate font-medium text-ink">{title}</span>
        {series.map(({ name, colour }) => (
          <span key={name} className="flex items-center gap-1">
            <span className="size-2 rounded-xs" style={{ background: colour }} />
            {name}
          </span>
        ))}
      </figcaption>
      {rows.length === 0 ? (
        <p className="m-auto text-muted">Not known for any cluster</p>
      ) : (
        <BarChart
          responsive
          accessibilityLayer={false}
          data={rows}
          margin={{ top: 8, right: 8 }}
          className="h-26 w-full"
        >
          <XAxis dataKey="label" height={22} minTickGap={4} {...AXIS} />
          <YAxis width={36} tickCount={3} allowDecimals={false} axisLine={false} {...AXIS} />
          <Tooltip {...TOOLTIP} />
          {series.map(({ name, colour, filter }) => (
            <Bar
              key={name}
              dataKey={name as string}
              stackId="all"
              fill={colour}
              maxBarSize={36}
              cursor={filter && "pointer"}
              isAnimationActive={false}
              onClick={(bar) => filter && pushQuery({ ...filter(bar.payload as Row), page: null })}
            />
          ))}
        </BarChart>
      )}
    </figure>
  );
}

function VersionSpread({ versions }: Pick<FleetOverview, "versions">): ReactNode {
  // A nightly's version is too long for the axis.
  const byMinor = versions.length > MOST_BARS || versions.some(({ version }) => version.includes("-0."));
  const bars = groupBy(versions, ({ version }) => (byMinor ? minorOf(version) : version));
  const rows = [...bars].map(([label, members]) => ({
    label,
    "with findings": members.reduce((sum, each) => sum + each.withFindings, 0),
    without: members.reduce((sum, each) => sum + each.clusters - each.withFindings, 0),
  }));
  const filter = ({ label }: { label: string }): QueryChanges => ({
    minVersion: label,
    maxVersion: label,
    versionOf: null,
  });
  return (
    <Chart
      title="Clusters by version"
      rows={rows}
      series={[
        { name: "with findings", colour: "var(--color-accent)", filter },
        { name: "without", colour: "var(--color-line-strong)", filter },
      ]}
    />
  );
}

function FindingsOverTime({ trend: { stepHours, steps } }: Pick<FleetOverview, "trend">): ReactNode {
  const colours = {
    critical: "var(--color-critical)",
    warning: "var(--color-warning-mark)",
    info: "var(--color-accent)",
  };
  const labelOf = (start: string): string =>
    stepHours < 24 ? start.slice(5, 16).replace("T", " ") : start.slice(0, 10);
  return (
    <Chart
      title="Findings over time (UTC)"
      rows={steps.map((step) => ({
        ...step,
        "not collected": step.notCollected,
        label: labelOf(step.start),
      }))}
      series={[
        ...SEVERITIES.map((severity) => ({
          name: severity,
          colour: colours[severity],
          filter: () => ({ severity }),
        })),
        ...(steps.some((step) => step.notCollected > 0)
          ? [{ name: "not collected" as const, colour: "var(--color-line-strong)" }]
          : []),
      ]}
    />
  );
}

export function FleetCharts({ overview }: { overview: FleetOverview }): ReactNode {
  return (
    <>
      <VersionSpread versions={overview.versions} />
      <FindingsOverTime trend={overview.trend} />
    </>
  );
}
