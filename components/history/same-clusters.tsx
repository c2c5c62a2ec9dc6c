"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Merge, Split } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { clusterHref } from "@/components/context/links";
import { ForEditors } from "@/components/context/session";
import { Badge, SeverityBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { FoldedList } from "@/components/ui/folded-list";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { Time } from "@/components/ui/text";
import { mergeClusters, separateCluster, type Standing } from "@/lib/api/endpoints/decisions";
import { listClusters } from "@/lib/api/endpoints/fleet";
import { useApi, useApiAction } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { FleetCluster } from "@/lib/report/fleet";

const CHOICES = 8;

function Other({
  cluster,
  why,
  children,
}: {
  cluster: FleetCluster;
  why?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const [worst] = cluster.findings;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5">
      <Link prefetch={false} href={clusterHref(cluster.key)} className="link font-medium wrap-anywhere">
        {cluster.name}
      </Link>
      {cluster.departure && <Badge tone="unknown">{cluster.departure.reason}</Badge>}
      {worst && <SeverityBadge severity={worst.severity} />}
      <span className="min-w-0 grow basis-48 wrap-anywhere text-muted">
        {cluster.live ? "pulled from" : "uploaded as"} {cluster.source}
        {cluster.capturedAt && (
          <>
            , captured <Time value={cluster.capturedAt} />
          </>
        )}
        {why && <> · {why}</>}
      </span>
      <ForEditors>{children}</ForEditors>
    </div>
  );
}

function MergeButton({
  keys: [key, as],
  onDone,
}: {
  keys: [string, string];
  onDone?: () => void;
}): ReactNode {
  const merging = useApiAction(mergeClusters);
  return (
    <>
      <Button
        icon={Merge}
        onClick={() => merging.mutate({ params: { key }, body: { as } }, { onSuccess: onDone })}
      >
        It is the same
      </Button>
      {merging.error && <Notice tone="critical">{merging.error.message}</Notice>}
    </>
  );
}

function Picker({ cluster, onClose }: { cluster: FleetCluster; onClose: () => void }): ReactNode {
  const [q, setQ] = useState("");
  // Only one of the two can be pulled.
  const query = {
    q: q.trim() || undefined,
    kind: cluster.live ? ("upload" as const) : undefined,
    limit: CHOICES + 1,
  };
  const found = useApi(listClusters, { query }, { placeholderData: keepPreviousData });
  const others = found.data?.items.filter(({ key }) => key !== cluster.key).slice(0, CHOICES);
  return (
    <Dialog title={`Which cluster is ${cluster.name} the same as?`} onClose={onClose}>
      <div className="space-y-3">
        <p>The fleet then shows one of them: the one that is pulled, or else the later. You can undo it.</p>
        <Field label="Find it by name, id or node">
          <input
            type="search"
            maxLength={300}
            value={q}
            onChange={(event) => setQ(event.target.value)}
            className="field"
          />
        </Field>
        {found.error && <Notice tone="critical">{found.error.message}</Notice>}
        <div className="panel divide-y empty:hidden">
          {others?.map((other) => (
            <Other key={other.key} cluster={other}>
              <MergeButton keys={[other.key, cluster.key]} onDone={onClose} />
            </Other>
          ))}
          {others?.length === 0 && <p className="px-3 py-2 text-muted">No other cluster matches.</p>}
        </div>
      </div>
    </Dialog>
  );
}

export function SameAsButton({ cluster }: { cluster: FleetCluster }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <ForEditors>
      <Button icon={Merge} onClick={() => setOpen(true)}>
        Same as…
      </Button>
      {isOpen && <Picker cluster={cluster} onClose={() => setOpen(false)} />}
    </ForEditors>
  );
}

export function SameClusters({ standing: { cluster, same, similar } }: { standing: Standing }): ReactNode {
  const separating = useApiAction(separateCluster);
  // The one that stands for the group stays in it.
  const leaving = (other: FleetCluster): string =>
    (other.departure?.reason === "merged" ? other : cluster).key;
  return (
    <>
      {same.length > 0 && (
        <Section title="The same cluster">
          <FoldedList shown={5}>
            {same.map(({ cluster: other, by }) => (
              <Other key={other.key} cluster={other} why={by ? `merged by ${by}` : "it has the same nodes"}>
                <Button icon={Split} onClick={() => separating.mutate({ params: { key: leaving(other) } })}>
                  Not the same
                </Button>
              </Other>
            ))}
          </FoldedList>
          {separating.error && <Notice tone="critical">{separating.error.message}</Notice>}
        </Section>
      )}
      {similar.length > 0 && (
        <Section title="May be the same cluster">
          <div className="panel divide-y">
            {similar.map(({ cluster: other, nodes }) => (
              <Other
                key={other.key}
                cluster={other}
                why={nodes > 0 ? `${counted(nodes, "node name")} in common` : "only the name is the same"}
              >
                <MergeButton keys={[other.key, cluster.key]} />
              </Other>
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
