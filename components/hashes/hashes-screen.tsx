"use client";

import { FlaskConical } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ConfigPanels } from "@/components/configs/config-panels";
import { configRows } from "@/components/configs/csv";
import { useSnapshotId } from "@/components/context/address";
import { ClusterPanel } from "@/components/screen/cluster-panel";
import { StaleMark } from "@/components/screen/freshness";
import { ScreenFrame } from "@/components/screen/screen-frame";
import { Badge, type Tone } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { CsvButton } from "@/components/ui/csv-button";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { Wrapping } from "@/components/ui/text";
import { TextDiff } from "@/components/ui/text-diff";
import { counted } from "@/lib/cluster/wording";
import type { HashesView, OperatorView } from "@/lib/hashes/view";
import type { Cell } from "@/lib/report/csv";
import type { ViewItem } from "@/lib/report/views";
import { InputTable } from "./input-table";
import { OperatorTable } from "./operator-table";
import { rolloutState, RolloutTable } from "./rollout-table";

type Item = ViewItem<"hashes">;

const STATES: Record<HashesView["state"], { tone: Tone; label: string }> = {
  agree: { tone: "ok", label: "agree" },
  mismatch: { tone: "critical", label: "mismatch" },
  stale: { tone: "warning", label: "stale" },
  unexplained: { tone: "warning", label: "differ" },
  unknown: { tone: "unknown", label: "cannot tell" },
  unused: { tone: "info", label: "not checked" },
};

const ALTERED = {
  masked: "Credentials are masked in this text. Its hashes were taken before masking.",
  obfuscated:
    "The archive is obfuscated, so this is not the text that was hashed. Only its structure can be compared.",
};

const isHosted = ({ view }: Item): boolean => !view.configs;

const observedOf = (side: OperatorView): string[] => [...new Set(side.observed.map(({ hash }) => hash))];

function csvRows(items: Item[]): Cell[][] {
  const columns = ["build", "certainty", "observed", "recomputed"];
  const cells = (side: OperatorView): Cell[] => [
    side.builds.join(" "),
    side.certainty,
    observedOf(side).join(" "),
    side.recomputed.join(" "),
  ];
  return [
    [
      "cluster",
      "namespace",
      "state",
      "fields",
      ...["control plane", "operator"].flatMap((side) => columns.map((column) => `${side} ${column}`)),
    ],
    ...items.map(({ cluster, view }) => [
      cluster.name,
      cluster.namespace,
      view.state,
      view.fields.join(" "),
      ...cells(view.controlPlane),
      ...cells(view.operator),
    ]),
  ];
}

function ClusterHashes({ item }: { item: Item }): ReactNode {
  const { view } = item;
  const { tone, label } = STATES[view.state];
  return (
    <ClusterPanel item={item}>
      {item.findings.length === 0 && (
        <p className="border-b px-3 py-2">
          <Badge tone={tone}>{label}</Badge>{" "}
          {view.note ?? "Both operators give this configuration the same hash."}
        </p>
      )}
      <TableBox>
        <OperatorTable view={view} />
      </TableBox>
      {view.texts && (
        <details open={view.state === "mismatch"} className="border-t px-3 py-1.5">
          <summary className="font-medium">
            {view.fields.length > 0 ? (
              <>
                The hashed texts differ in <code>{view.fields.join(", ")}</code>
              </>
            ) : (
              "The hashed text"
            )}
          </summary>
          <div className="space-y-1 py-1.5">
            {view.altered && <p className="text-muted">{ALTERED[view.altered]}</p>}
            <TextDiff {...view.texts} />
          </div>
        </details>
      )}
      {view.inputs.length > 0 && (
        <TableBox className="border-t">
          <InputTable inputs={view.inputs} />
        </TableBox>
      )}
      {view.rollouts.length > 0 && (
        <section
          aria-label={`NodePool rollout hashes of ${item.cluster.name}`}
          className="border-t-4 border-double pt-2"
        >
          <h3 className="px-3 font-semibold">NodePool rollout hash</h3>
          <RolloutTable pools={view.rollouts} />
        </section>
      )}
    </ClusterPanel>
  );
}

function SideCells({ side }: { side: OperatorView }): ReactNode {
  const observed = observedOf(side);
  return (
    <>
      <td title={side.identity} className="whitespace-normal">
        <Wrapping least={14} className="font-mono">
          {side.ref ?? "–"}
        </Wrapping>{" "}
        <span className="text-muted">{side.certainty}</span>
      </td>
      <td className="whitespace-normal">
        <span className="font-mono">
          {(observed.length > 0 ? observed : side.recomputed).join(", ") || "–"}
        </span>{" "}
        <span className="text-muted">
          {observed.length > 0 ? "observed" : side.recomputed.length > 0 && "recomputed"}
        </span>
      </td>
    </>
  );
}

/** One line for each cluster that has no finding, since a fleet is mostly those. */
function QuietClusters({ items }: { items: Item[] }): ReactNode {
  const columns = [
    "Hosted cluster",
    "MCS hash",
    "Control plane",
    "Its hash (A)",
    "HyperShift Operator",
    "Its hash (B)",
    "Rollout hash",
  ];
  return (
    <TableBox className="panel">
      <table className="data-table whitespace-nowrap">
        <TableHead columns={columns} />
        <tbody>
          {items.map(({ cluster, view }) => {
            const rolling = view.rollouts.filter((pool) => rolloutState(pool) === "rolling").length;
            const isSettled =
              view.rollouts.length > 0 && view.rollouts.every((pool) => rolloutState(pool) === "settled");
            return (
              <tr key={cluster.key}>
                <td className="whitespace-normal">
                  <Wrapping className="text-muted">{cluster.namespace && `${cluster.namespace}/`}</Wrapping>
                  <QueryLink data-row set={{ cluster: cluster.key, page: null }} className="link">
                    <Wrapping>{cluster.name}</Wrapping>
                  </QueryLink>
                  <StaleMark cluster={cluster} />
                </td>
                <td title={view.note ?? undefined}>
                  <Badge tone={STATES[view.state].tone}>{STATES[view.state].label}</Badge>
                </td>
                <SideCells side={view.controlPlane} />
                <SideCells side={view.operator} />
                <td>{rolling > 0 ? `${counted(rolling, "pool")} rolling` : isSettled ? "settled" : "–"}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </TableBox>
  );
}

export function HashesScreen(): ReactNode {
  const snapshot = useSnapshotId();
  return (
    <ScreenFrame
      screen="hashes"
      empty="Add a must-gather or MachineConfigPools for rendered configs, and a hypershift dump or HostedClusters for the hashes of hosted clusters."
      csv={(items, all) => (all.some(isHosted) ? csvRows(items.filter(isHosted)) : configRows(items))}
      toolbar={
        <Link href={`/preflight?${new URLSearchParams({ snapshot })}`} className={buttonClass()}>
          <FlaskConical aria-hidden className="size-4" />
          Preflight an update
        </Link>
      }
    >
      {(all, { clusters, load }) => {
        const items = all.filter(isHosted);
        const isOpen = (item: Item): boolean => item.findings.length > 0 || items.length === 1;
        const quiet = items.filter((item) => !isOpen(item));
        // With hosted clusters, the toolbar's CSV holds those, and configs have other columns.
        const needsOwnCsv = items.length < all.length && clusters.some(({ role }) => role === "hosted");
        return (
          <>
            {items.filter(isOpen).map((item) => (
              <ClusterHashes key={item.cluster.key} item={item} />
            ))}
            {needsOwnCsv && (
              <div className="flex items-center justify-between">
                <h2 className="font-semibold">Rendered configs</h2>
                <CsvButton name="rendered-configs" rows={async () => configRows(await load())} />
              </div>
            )}
            <ConfigPanels items={all} />
            {quiet.length > 0 && <QuietClusters items={quiet} />}
          </>
        );
      }}
    </ScreenFrame>
  );
}
