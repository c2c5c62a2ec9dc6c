"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useSnapshotId } from "@/components/context/address";
import { buttonClass } from "@/components/ui/button";
import { FilterBox } from "@/components/ui/filter-box";
import { pushQuery, type QueryChanges, QueryLink } from "@/components/ui/query-link";
import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { SUPPORT_PHASES } from "@/lib/release/support";
import { minorIndex, minorName, minorOf } from "@/lib/release/version";
import type { FleetOverview } from "@/lib/report/fleet";
import type { FLEET_STATES } from "@/lib/report/standing";
import { FILTERS, useFleetQuery } from "./fleet-query";

interface Props {
  name: (typeof FILTERS)[number];
  label: string;
  /** Each value, with what to call it. */
  options: [string, string][];
  /** What a choice also sets. */
  also?: () => QueryChanges;
}

function Choice({
  label,
  options,
  value,
  onChoose,
}: Pick<Props, "label" | "options"> & {
  value: string;
  onChoose: (value: string | null) => void;
}): ReactNode {
  // A link may hold a value that the fleet no longer has.
  const offered = new Map([["", label], ...options]);
  if (!offered.has(value)) offered.set(value, value);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChoose(event.target.value || null)}
      className={`field field-sizing-content max-w-40 px-1.5 ${value ? "border-accent font-medium" : "text-muted"}`}
    >
      {[...offered].map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Select({ name, also, ...choice }: Props): ReactNode {
  return (
    <Choice
      {...choice}
      value={useFleetQuery()[name] ?? ""}
      onChoose={(value) => pushQuery({ ...also?.(), [name]: value, page: null })}
    />
  );
}

/** One control for two parameters: a value that ends in "+" is a `minSeverity`. */
function SeveritySelect(): ReactNode {
  const { severity, minSeverity } = useFleetQuery();
  return (
    <Choice
      label="Severity"
      options={[
        ["info+", "any finding"],
        ["warning+", "at least warning"],
        ...SEVERITIES.map((each): [string, string] => [each, each]),
      ]}
      value={severity ?? (minSeverity ? `${minSeverity}+` : "")}
      onChoose={(value) => {
        const least = value?.endsWith("+") ? value.slice(0, -1) : null;
        pushQuery({ severity: least ? null : value, minSeverity: least, page: null });
      }}
    />
  );
}

const STATES: [(typeof FLEET_STATES)[number], string][] = [
  ["stale", "stale"],
  ["unchecked", "unchecked"],
  ["old", "old upload"],
  ["former", "left or retired"],
];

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
  const isLatest = useSnapshotId() === "latest";
  const states = STATES.filter(([state]) => isLatest || state !== "former");
  const hasRange = Boolean(query.minVersion ?? query.maxVersion);
  return (
    <>
      <FilterBox placeholder="Name, id, node, hash, or kernel < 5.14" />
      <SeveritySelect />
      <Select name="only" label="State" options={states} />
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
