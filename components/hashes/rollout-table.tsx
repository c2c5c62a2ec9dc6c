import type { ReactNode } from "react";
import { CsvButton } from "@/components/ui/csv-button";
import { TableBox, TableHead } from "@/components/ui/table";
import { counted, listed } from "@/lib/cluster/wording";
import type { PoolRollout } from "@/lib/hashes/rollout";

export function rolloutState({ current, target }: PoolRollout): "rolling" | "settled" | "unknown" {
  if (!target) return "unknown";
  return current === target ? "settled" : "rolling";
}

function explain(pool: PoolRollout): string {
  const state = rolloutState(pool);
  if (state === "unknown")
    return `No target: its ${pool.inPlace ? "MachineSet" : "MachineDeployment"} was not collected.`;
  if (state === "settled") {
    return pool.recomputed ? "Settled, on today's version, proxy and image settings." : "Settled.";
  }
  if (!pool.current) return "The first rollout has not completed.";
  return pool.moved.length > 0 ? `Rolling, for a change of ${listed(pool.moved, 6)}.` : "Rolling.";
}

function Machines({ pool }: { pool: PoolRollout }): ReactNode {
  if (pool.machines.length === 0) return <span className="text-muted">none collected</span>;
  const role = (hash: string): string =>
    hash === pool.target ? "target" : hash === pool.current ? "current" : "earlier";
  return pool.machines.map(({ hash, names }) => (
    <details key={hash}>
      <summary>
        {counted(names.length, "Machine")} on{" "}
        {hash ? (
          <>
            <span className="font-mono">{hash}</span> <span className="text-muted">({role(hash)})</span>
          </>
        ) : (
          "a hash that was not collected"
        )}
      </summary>
      <p className="font-mono text-xs wrap-anywhere whitespace-pre-line text-muted">{names.join("\n")}</p>
    </details>
  ));
}

export function RolloutTable({ pools }: { pools: PoolRollout[] }): ReactNode {
  const rows = (): (string | null)[][] => [
    ["pool", "current", "target", "machine", "machine's hash"],
    ...pools.flatMap(({ name, current, target, machines }) =>
      machines.length === 0
        ? [[name, current, target, null, null]]
        : machines.flatMap(({ hash, names }) =>
            names.map((machine) => [name, current, target, machine, hash]),
          ),
    ),
  ];
  return (
    <>
      <div className="flex items-center justify-between gap-3 px-3 text-muted">
        <p>A different hash, which decides when nodes are replaced. It has no part in the check above.</p>
        <CsvButton name="rollout-hashes" rows={rows} />
      </div>
      <TableBox>
        <table className="data-table min-w-176 [&_thead_th]:static [&_thead_th]:rounded-none">
          <TableHead columns={["NodePool", "Current", "Target", "Machines", "State"]} />
          <tbody>
            {pools.map((pool) => (
              <tr key={pool.name} className="align-top">
                <th scope="row" title={pool.source} className="font-medium">
                  {pool.name} {pool.inPlace && <span className="font-normal text-muted">in place</span>}
                </th>
                <td className="font-mono">{pool.current ?? "–"}</td>
                <td className="font-mono">{pool.target ?? "–"}</td>
                <td>
                  <Machines pool={pool} />
                </td>
                <td>{explain(pool)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </TableBox>
    </>
  );
}
