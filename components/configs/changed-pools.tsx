"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { configsHref } from "@/components/context/links";
import { Section } from "@/components/ui/page-header";
import { TableBox, TableHead } from "@/components/ui/table";
import { MOST_CLUSTERS, useConfigs } from "./use-configs";

/** The pools of two snapshots whose newest rendered configs differ, each with a link to the difference. */
export function ChangedPools({
  from,
  to,
  cluster,
}: {
  from: string;
  to: string;
  cluster?: string;
}): ReactNode {
  const [earlier, later] = [useConfigs(from, { cluster }), useConfigs(to, { cluster })];
  const pairs = later.clusters.flatMap(({ cluster, configs }) => {
    const before = earlier.clusters.find((each) => each.cluster.key === cluster.key)?.configs.pools;
    return configs.pools.flatMap(({ name, target }) => {
      const old = before?.find((pool) => pool.name === name)?.target;
      return old && target ? [{ cluster, name, old, target }] : [];
    });
  });
  const isCut = earlier.isCut || later.isCut;
  if (pairs.length === 0 && !isCut) return null;
  const changed = pairs.filter(({ old, target }) => old !== target);
  return (
    <Section title="Rendered configs">
      {changed.length === 0 ? (
        <p className="text-muted">No change in what was collected.</p>
      ) : (
        <TableBox className="panel">
          <table className="data-table">
            <TableHead columns={["Cluster", "Pool", "Before", "After", ""]} />
            <tbody>
              {changed.map(({ cluster, name, old, target }) => (
                <tr key={`${cluster.key} ${name}`}>
                  <td>{cluster.name}</td>
                  <td>{name}</td>
                  <td className="font-mono">{old}</td>
                  <td className="font-mono">{target}</td>
                  <td>
                    <Link
                      className="link"
                      prefetch={false}
                      href={configsHref(to, cluster.key, { from: old, to: target, fromSnapshot: from })}
                    >
                      What changed<span className="sr-only"> in {name}</span>
                    </Link>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </TableBox>
      )}
      {isCut && (
        <p className="mt-2 text-muted">
          This covers the first {MOST_CLUSTERS} clusters of the Hashes tab. For another, compare from its own
          page.
        </p>
      )}
    </Section>
  );
}
