import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { TableBox, TableHead } from "@/components/ui/table";
import { Wrapping } from "@/components/ui/text";
import { canConfirm, type ReleaseFact } from "@/lib/release/catalogue";
import { parseKernel } from "@/lib/release/node-info";
import type { Cell } from "@/lib/report/csv";

const COLUMNS = [
  "Release",
  "Architecture",
  "OS build",
  "OS image",
  "Kernel",
  "cri-o",
  "Kubernetes",
  "Evidence",
  "Source",
];

const CSV_FIELDS = [
  "version",
  "architecture",
  "osBuild",
  "osImageTag",
  "osImageDigest",
  "kernel",
  "runtime",
  "kubernetes",
  "evidence",
  "source",
] as const;

export function factsAsCsv(facts: ReleaseFact[]): Cell[][] {
  return [
    [...CSV_FIELDS, "canConfirm"],
    ...facts.map((fact) => [...CSV_FIELDS.map((field) => fact[field]), canConfirm(fact)]),
  ];
}

function Value({ shown, whole = shown }: { shown: string | undefined; whole?: string }): ReactNode {
  return (
    <td title={whole} className="font-mono text-xs">
      <Wrapping least={22}>{shown}</Wrapping>
    </td>
  );
}

/** Bundled sources are written `owner/repository@commit:path`. */
function Source({ source }: { source: string | null }): ReactNode {
  if (source === null) return <span className="text-muted">not named</span>;
  const [, repository, commit, path] = /^([\w-]+\/[\w.-]+)@([0-9a-f]{7,40}):([\w./-]+)$/.exec(source) ?? [];
  if (!repository) return source;
  return (
    <a className="link" rel="noreferrer" href={`https://github.com/${repository}/tree/${commit}/${path}`}>
      {repository}
    </a>
  );
}

export function FactTable({ facts }: { facts: ReleaseFact[] }): ReactNode {
  return (
    <TableBox className="panel">
      <table aria-label="Release facts" className="data-table [&_:is(td,th)]:px-2">
        <TableHead columns={COLUMNS} />
        <tbody>
          {facts.map((fact, index) => (
            <tr key={index}>
              <th scope="row" className="font-mono text-xs font-medium">
                <Wrapping least={14}>{fact.version}</Wrapping>
              </th>
              <Value shown={fact.architecture} />
              <Value shown={fact.osBuild} />
              <Value
                shown={fact.osImageDigest?.slice("sha256:".length, 19)}
                whole={fact.osImageDigest && `${fact.osImageTag}@${fact.osImageDigest}`}
              />
              <Value shown={fact.kernel && parseKernel(fact.kernel).release} whole={fact.kernel} />
              <Value shown={fact.runtime?.split(".rhaos")[0]} whole={fact.runtime} />
              <Value shown={fact.kubernetes} />
              <td className="min-w-36">
                {fact.evidence.replaceAll("-", " ")} {!canConfirm(fact) && <Badge tone="unknown">hint</Badge>}
              </td>
              <td title={fact.source ?? undefined} className="min-w-40 wrap-anywhere">
                <Source source={fact.source} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {!facts.every(canConfirm) && (
        <p className="sticky left-0 border-t px-3 py-1.5 text-xs text-muted">
          A hint was only seen on someone’s nodes, or has no named source. It can raise a suspicion, and never
          confirms a finding.
        </p>
      )}
    </TableBox>
  );
}
