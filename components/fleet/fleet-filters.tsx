"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { FilterBox } from "@/components/ui/filter-box";
import { pushQuery, QueryLink } from "@/components/ui/query-link";
import { SEVERITIES } from "@/lib/fleet/check";
import { groupBy } from "@/lib/fleet/group-by";
import { minorOf } from "@/lib/release/version";
import type { FleetOverview } from "@/lib/report/fleet";
import { FILTERS, useFleetQuery } from "./fleet-query";

interface Props {
  name: (typeof FILTERS)[number];
  label: string;
  /** Each value, with what to call it. */
  options: [string, string][];
}

function Select({ name, label, options }: Props): ReactNode {
  const value = useFleetQuery()[name] ?? "";
  // A link may hold a value that the fleet no longer has.
  const offered = new Map([["", label], ...options]);
  if (!offered.has(value)) offered.set(value, value);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => pushQuery({ [name]: event.target.value || null, page: null })}
      className={`field max-w-44 px-1.5 ${value ? "border-accent font-medium" : "text-muted"}`}
    >
      {[...offered].map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function FleetFilters({ overview }: { overview: FleetOverview | undefined }): ReactNode {
  const query = useFleetQuery();
  const { versions = [], checks = [], sources = [] } = overview ?? {};
  const byMinor = groupBy(
    versions.map(({ version }) => version),
    minorOf,
  );
  const bounds = [...byMinor].flatMap(([minor, exact]) => [minor, ...exact]);
  return (
    <>
      <FilterBox placeholder="Name, id, namespace, node or hash" />
      <Select name="severity" label="Severity" options={SEVERITIES.map((each) => [each, each])} />
      <Select
        name="check"
        label="Check"
        options={checks.map(({ check, clusters }) => [check, `${check} (${clusters})`])}
      />
      <Select name="minVersion" label="From version" options={bounds.map((each) => [each, `from ${each}`])} />
      <Select name="maxVersion" label="To version" options={bounds.map((each) => [each, `to ${each}`])} />
      <Select
        name="kind"
        label="Live or uploaded"
        options={[
          ["live", "live"],
          ["upload", "uploaded"],
        ]}
      />
      {(sources.length > 0 || query.source) && (
        <Select name="source" label="Source" options={sources.map(({ name }) => [name, name])} />
      )}
      {FILTERS.some((name) => query[name]) && (
        <QueryLink
          set={Object.fromEntries([...FILTERS, "page"].map((name) => [name, null]))}
          className={buttonClass("quiet")}
        >
          <X aria-hidden className="size-4" />
          Clear
        </QueryLink>
      )}
    </>
  );
}
