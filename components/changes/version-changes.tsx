"use client";

import type { ReactNode } from "react";
import { FoldedList } from "@/components/ui/folded-list";
import { Section } from "@/components/ui/page-header";
import { Time } from "@/components/ui/text";
import { counted } from "@/lib/cluster/wording";
import { adoptionByMinor, MOVES, updatedLabel, versionLabel } from "@/lib/report/change-words";
import type { Changes } from "@/lib/report/changes";
import { ClusterLink, Fold, None } from "./parts";

function Heading({ what, count }: { what: ReactNode; count: string }): ReactNode {
  return (
    <>
      <span className="grow font-medium">{what}</span>
      <span className="text-muted">{count}</span>
    </>
  );
}

function Updates({ updates }: Pick<Changes, "updates">): ReactNode {
  if (updates.length === 0) return <None>None.</None>;
  return (
    <FoldedList shown={8}>
      {updates.map((to) => (
        <Fold
          key={to.version}
          heading={
            <Heading what={<span className="font-mono">→ {to.version}</span>} count={updatedLabel(to)} />
          }
          members={to.updates}
        >
          {(update) => (
            <>
              <ClusterLink {...update} /> {update.pool !== null && `pool ${update.pool} `}
              <span className="text-muted">
                from <span className="font-mono">{update.from}</span> · <Time value={update.at} />
              </span>
            </>
          )}
        </Fold>
      ))}
    </FoldedList>
  );
}

function AdoptionRow({
  row: { version, before, after },
  fleet,
  isMinor = false,
}: {
  row: Changes["adoption"][number];
  fleet: number;
  isMinor?: boolean;
}): ReactNode {
  const share = Math.round((100 * after) / Math.max(1, fleet));
  return (
    <tr className={isMinor ? "font-semibold" : ""}>
      <th
        scope="row"
        className={`w-full font-mono wrap-anywhere ${isMinor ? "font-semibold" : "pl-6! font-normal"}`}
      >
        {versionLabel(version)}
      </th>
      <td className="text-right">{before.toLocaleString("en")}</td>
      <td className="text-right">{after.toLocaleString("en")}</td>
      <td className="text-right">{(after - before).toLocaleString("en", { signDisplay: "exceptZero" })}</td>
      <td>
        <span className="flex items-center gap-2">
          <span className="min-w-10 shrink-0 text-right">{share}%</span>
          <span className="h-2 w-10 shrink-0 bg-sunken max-sm:hidden">
            <span className="block h-full bg-accent" style={{ width: `${share}%` }} />
          </span>
        </span>
      </td>
    </tr>
  );
}

function Adoption({ adoption }: Pick<Changes, "adoption">): ReactNode {
  if (adoption.length === 0) return <None>No cluster is recorded for this period.</None>;
  const fleet = adoption.reduce((sum, { after }) => sum + after, 0);
  return (
    <div className="panel">
      <table className="data-table tabular-nums **:[th,td]:px-2">
        <thead>
          <tr>
            <th>Version</th>
            {["Start", "End", "Change"].map((label) => (
              <th key={label} className="text-right">
                {label}
              </th>
            ))}
            <th>Share</th>
          </tr>
        </thead>
        {adoptionByMinor(adoption).map(({ versions, ...minor }) => (
          <tbody key={minor.version}>
            {versions.length > 1 && <AdoptionRow row={minor} fleet={fleet} isMinor />}
            {versions.map((row) => (
              <AdoptionRow key={row.version} row={row} fleet={fleet} isMinor={versions.length === 1} />
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}

export function VersionChanges({
  changes: { updates, adoption, clusters },
}: {
  changes: Changes;
}): ReactNode {
  const moves = (Object.keys(MOVES) as (keyof typeof MOVES)[]).filter((move) => clusters[move].total > 0);
  return (
    <>
      <Section title="Updates finished">
        <Updates updates={updates} />
      </Section>
      <Section title="Version adoption">
        <Adoption adoption={adoption} />
      </Section>
      {moves.length > 0 && (
        <Section title="Clusters">
          <div className="panel divide-y">
            {moves.map((move) => (
              <Fold
                key={move}
                heading={<Heading what={MOVES[move]} count={counted(clusters[move].total, "cluster")} />}
                members={clusters[move]}
              >
                {(cluster) => (
                  <>
                    <ClusterLink {...cluster} />{" "}
                    <span className="text-muted">
                      <Time value={cluster.at} />
                    </span>
                  </>
                )}
              </Fold>
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
