"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { FilterBox } from "@/components/ui/filter-box";
import { pushQuery, type QueryChanges, QueryLink } from "@/components/ui/query-link";
import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { SUPPORT_PHASES } from "@/lib/release/support";
import { minorIndex, minorName, minorOf } from "@/lib/release/version";
import type { FleetOverview } from "@/lib/report/fleet";
import { FILTERS, useFleetQuery } from "./fleet-query";

interface Props {
  name: (typeof FILTERS)[number];
  label: string;
  /** Each value, with what to call it. */
  options: [string, string][];
  /** What a choice also sets. */
  also?: () => QueryChanges;
}

function Select({ name, label, options, also }: Props): ReactNode {
  const value = useFleetQuery()[name] ?? "";
  // A link may hold a value that the fleet no longer has.
  const offered = new Map([["", label], ...options]);
  if (!offered.has(value)) offered.set(value, value);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => pushQuery({ ...also?.(), [name]: event.target.value || null, page: null })}
      className={`field px-1.5 ${name === "kind" ? "" : "max-w-31"} ${value ? "border-accent font-medium" : "text-muted"}`}
    >
      {[...offered].map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A new range covers pools too. In a link that does not say, it is the control plane's. */
function coverPools(): QueryChanges {
  const now = new URLSearchParams(location.search);
  return now.has("minVersion") || now.has("maxVersion") ? {} : { versionOf: "any" };
}

export function FleetFilters({ overview }: { overview: FleetOverview | undefined }): ReactNode {
  const query = useFleetQuery();
  const { versions = [], checks = [], sources = [] } = overview ?? {};
  const byMinor = groupBy(
    versions.map(({ version }) => version),
    minorOf,
  );
  // A pool may be on a minor that no control plane is on.
  const oldest = minorIndex(versions[0]?.version ?? "") ?? 0;
  const behind = [4, 3, 2, 1].flatMap((lag) => (oldest > lag ? minorName(oldest - lag) : []));
  const bounds = [...behind, ...[...byMinor].flatMap(([minor, exact]) => [minor, ...exact])];
  const hasRange = Boolean(query.minVersion ?? query.maxVersion);
  return (
    <>
      <FilterBox placeholder="Name, id, node, hash, or kernel < 5.14" />
      <Select name="severity" label="Severity" options={SEVERITIES.map((each) => [each, each])} />
      <Select
        name="check"
        label="Check"
        options={checks.map(({ check, clusters }) => [check, `${check} (${clusters})`])}
      />
      {query.cause && <Select name="cause" label="Any cause" options={[]} />}
      <Select
        name="minVersion"
        label="From version"
        also={coverPools}
        options={bounds.map((each) => [each, `from ${each}`])}
      />
      <Select
        name="maxVersion"
        label="To version"
        also={coverPools}
        options={bounds.map((each) => [each, `to ${each}`])}
      />
      {hasRange && (
        <Select
          name="versionOf"
          label="Version of"
          options={[
            ["", "control plane"],
            ["any", "pools too"],
            ["pool", "pools only"],
          ]}
        />
      )}
      <Select name="support" label="Support" options={SUPPORT_PHASES.map((each) => [each, each])} />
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
      {FILTERS.some((name) => name !== "versionOf" && query[name]) && (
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
