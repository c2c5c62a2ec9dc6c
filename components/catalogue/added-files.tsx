"use client";

import type { ReactNode } from "react";
import { ForEditors } from "@/components/context/session";
import { Section } from "@/components/ui/page-header";
import { RemoveButton } from "@/components/ui/remove-button";
import { type AddedFile, removeFromCatalogue } from "@/lib/api/endpoints/catalogue";
import { listed } from "@/lib/cluster/wording";
import { describeFacts } from "@/lib/release/describe";

export function AddedFiles({ files }: { files: AddedFile[] }): ReactNode {
  if (files.length === 0) return null;
  return (
    <Section title="Added on this server">
      <ul tabIndex={0} className="panel max-h-56 divide-y overflow-y-auto">
        {files.map(({ digest, facts, graphs = [] }, index) => {
          const sources = listed([
            ...new Set([...facts, ...graphs].map(({ source }) => source ?? "no named source")),
          ]);
          const about = listed([...describeFacts(facts), ...graphs.map((graph) => graph.description)]);
          return (
            <li key={digest ?? index} className="flex min-h-8 flex-wrap items-center gap-x-3 pl-3">
              <span className="font-mono text-xs wrap-anywhere">{about}</span>
              <span className="grow text-muted wrap-anywhere">from {sources}</span>
              {digest ? (
                <ForEditors>
                  <RemoveButton
                    endpoint={removeFromCatalogue}
                    input={{ params: { digest } }}
                    label={`Remove the facts from ${sources}`}
                    question="Remove this release info?"
                  >
                    The fleet and every Versions screen will stop using <strong>{about}</strong>, from{" "}
                    {sources}. To bring it back, add the file again.
                  </RemoveButton>
                </ForEditors>
              ) : (
                <span className="pr-3 text-muted">given with --catalogue</span>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
