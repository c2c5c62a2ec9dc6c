"use client";

import { Archive, Undo2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { RetireDialog } from "@/components/ui/retire-dialog";
import type { ResponseOf } from "@/lib/api/endpoint";
import { listQuietSources, restoreSource, retireSource } from "@/lib/api/endpoints/decisions";
import { useApi, useApiAction } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";

type Source = ResponseOf<typeof listQuietSources>["items"][number];

function QuietSource({
  source: { name, stale, retired },
  isListed,
}: {
  source: Source;
  isListed: boolean;
}): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const [retiring, restoring] = [useApiAction(retireSource), useApiAction(restoreSource)];
  const close = (): void => setAsking(false);
  const link = (only: string, text: string): ReactNode => (
    <Link
      prefetch={false}
      className="link"
      href={`/?${new URLSearchParams({ source: name, kind: "live", only })}`}
    >
      {text}
    </Link>
  );
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1 px-3 py-1.5">
      <span className="min-w-0 grow font-medium wrap-anywhere">
        {name} {!isListed && <span className="ml-1 text-xs font-normal text-muted">removed</span>}
      </span>
      {stale > 0 && link("stale", `${counted(stale, "stale cluster")} in the fleet`)}
      {retired > 0 && link("former", `${counted(retired, "cluster")} retired`)}
      <ForEditors>
        {stale > 0 && (
          <Button icon={Archive} aria-label={`Retire ${name}`} onClick={() => setAsking(true)}>
            Retire
          </Button>
        )}
        {retired > 0 && (
          <Button
            icon={Undo2}
            aria-label={`Put back ${name}`}
            onClick={() => restoring.mutate({ query: { name } })}
          >
            Put back
          </Button>
        )}
      </ForEditors>
      {restoring.error && <Notice tone="critical">{restoring.error.message}</Notice>}
      {isAsking && (
        <RetireDialog
          title={`Retire ${counted(stale, "cluster")} of ${name}?`}
          action={retiring}
          onClose={close}
          onRetire={(note) => retiring.mutate({ body: { name, note } }, { onSuccess: close })}
        />
      )}
    </li>
  );
}

/** `listed` are the names in the table of sources. A source that was removed is here for as long as it has clusters. */
export function QuietSources({ listed }: { listed: string[] }): ReactNode {
  const { items = [] } = useApi(listQuietSources, {}, { refetchInterval: 5000 }).data ?? {};
  if (items.length === 0) return null;
  return (
    <Section title="Clusters that are no longer pulled">
      <ul className="panel divide-y">
        {items.map((source) => (
          <QuietSource key={source.name} source={source} isListed={listed.includes(source.name)} />
        ))}
      </ul>
    </Section>
  );
}
