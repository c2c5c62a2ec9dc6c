"use client";

import type { ReactNode } from "react";
import { ForEditors } from "@/components/context/session";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { RemoveButton } from "@/components/ui/remove-button";
import { listBuildFiles, removeBuildFile } from "@/lib/api/endpoints/builds";
import { useApi } from "@/lib/api/hooks";
import { listed } from "@/lib/cluster/wording";

export function AddedBuildFiles(): ReactNode {
  const { data, error } = useApi(listBuildFiles, {});
  if (error) return <Notice tone="critical">Only the bundled builds are shown. {error.message}</Notice>;
  if (!data?.files.length) return null;
  return (
    <Section title="Added on this server">
      <ul className="panel divide-y">
        {data.files.map(({ digest, file }, index) => {
          const ids = listed(file.builds.map(({ id }) => id));
          return (
            <li key={digest ?? index} className="flex min-h-8 items-center gap-x-3 pl-3">
              <span className="grow font-mono wrap-anywhere">{ids}</span>
              {digest ? (
                <ForEditors>
                  <RemoveButton
                    endpoint={removeBuildFile}
                    input={{ params: { digest } }}
                    label={`Remove the file with ${ids}`}
                    question="Remove this build file?"
                  >
                    This server will no longer know <strong>{ids}</strong> from it. Preflight links that were
                    made with it are predicted again, and say so.
                  </RemoveButton>
                </ForEditors>
              ) : (
                <span className="pr-3 text-muted">given with --builds</span>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
