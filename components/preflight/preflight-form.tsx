"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ForEditors, useIsEditor } from "@/components/context/session";
import { useBuilds } from "@/components/hash-tools/use-builds";
import { SnapshotField } from "@/components/snapshot-list/snapshot-choice";
import { Button } from "@/components/ui/button";
import { QueryField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { pushHref, pushQuery } from "@/components/ui/query-link";
import { call, unreachable } from "@/lib/api/client";
import { createProposal } from "@/lib/api/endpoints/preflight";
import { type SnapshotInfo, snapshotName } from "@/lib/api/endpoints/snapshots";
import { useAction } from "@/lib/api/hooks";
import type { ProposalKind } from "@/lib/capture/proposal";
import { compareVersions } from "@/lib/release/version";
import { type Manifest, ManifestBox } from "./manifest-box";

export const BOXES = { operator: "HyperShift Operator tag or commit", release: "Control plane release" };

/** Each kind of change, and the parameter that names its stored file. */
const CHANGES = {
  build: { label: "An operator build or a release", parameter: null },
  HostedCluster: { label: "An edited HostedCluster", parameter: "hostedCluster" },
  MachineConfig: { label: "A MachineConfig", parameter: "machineConfig" },
} as const;

export type ChangeKind = keyof typeof CHANGES;

/** Reduces the manifest here, so that no body or password leaves the browser. Gives the stored proposal's id. */
async function propose(kind: ProposalKind, manifest: Manifest): Promise<string> {
  const [{ MAX_PROPOSAL_BYTES }, { readProposal }] = await Promise.all([
    import("@/lib/sources/proposal/documents"),
    import("@/lib/sources/proposal/read"),
  ]).catch(() => Promise.reject(unreachable()));
  // Four bytes a character at most, so that a dropped archive is refused without being read whole.
  const given =
    typeof manifest === "string"
      ? { name: "pasted text", text: manifest }
      : {
          name: snapshotName(manifest.name),
          text: await manifest.slice(0, 4 * MAX_PROPOSAL_BYTES + 4).text(),
        };
  return (await call(createProposal, { body: readProposal({ kind, ...given }) })).id;
}

export function PreflightForm({
  linkedKind,
  ...snapshots
}: {
  linkedKind: ChangeKind | undefined;
  chosen: string;
  recent: SnapshotInfo[];
}): ReactNode {
  const search = useSearchParams();
  const { table, isLoaded } = useBuilds();
  // A choice lasts until the link moves to another kind, as it does on Back.
  const [choice, setChoice] = useState({ kind: linkedKind ?? "build", under: linkedKind });
  if (linkedKind && choice.under !== linkedKind) setChoice({ kind: linkedKind, under: linkedKind });
  const { kind } = choice;
  const [manifests, setManifests] = useState<Record<ProposalKind, Manifest>>({
    HostedCluster: "",
    MachineConfig: "",
  });
  const { parameter } = CHANGES[kind];
  const linkedFile = parameter && search.get(parameter);
  const canPredict = useIsEditor() || kind === "build" || Boolean(linkedFile);
  const added = table.builds
    .filter(({ tags, releases }) => tags.length + releases.length === 0)
    .map(({ id }) => id);
  const newestFirst = (versions: string[]): string[] =>
    [...new Set(versions)].sort(compareVersions).reverse();

  const submit = useAction(
    async (form: FormData) => {
      form.delete("change");
      const given = [...form]
        .map(([name, value]) => [name, String(value).trim()])
        .filter(([, value]) => value);
      if (kind !== "build" && parameter) {
        const manifest = manifests[kind];
        given.push([parameter, !manifest && linkedFile ? linkedFile : await propose(kind, manifest)]);
      }
      if (kind !== "MachineConfig") given.push(["builds", table.version]);
      pushHref(`/preflight?${new URLSearchParams(given)}`);
    },
    // The last result would be taken for this change's.
    { onError: () => pushQuery({ operator: null, release: null, hostedCluster: null, machineConfig: null }) },
  );

  return (
    <form
      className="flex flex-wrap items-end gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(new FormData(event.currentTarget));
      }}
    >
      <div role="radiogroup" aria-label="What will change" className="flex w-full flex-wrap gap-x-5 gap-y-1">
        {(Object.keys(CHANGES) as ChangeKind[]).map((each) => (
          <label key={each} className="flex items-center gap-1.5 font-medium">
            <input
              type="radio"
              name="change"
              checked={each === kind}
              onChange={() => setChoice({ ...choice, kind: each })}
            />
            {CHANGES[each].label}
          </label>
        ))}
      </div>
      {kind !== "build" && (
        <ForEditors to="predict with a file of your own">
          <ManifestBox
            kind={kind}
            value={manifests[kind]}
            onChange={(manifest) => setManifests({ ...manifests, [kind]: manifest })}
            isLinked={Boolean(linkedFile)}
          />
        </ForEditors>
      )}
      <SnapshotField {...snapshots} />
      {kind !== "MachineConfig" && (
        <>
          <QueryField
            name="operator"
            label={BOXES.operator}
            placeholder="as it runs now"
            maxLength={100}
            className="w-64 font-mono"
            suggestions={[...added, ...newestFirst(table.builds.flatMap(({ tags }) => tags))]}
          />
          <QueryField
            name="release"
            label={BOXES.release}
            placeholder="as each runs now"
            maxLength={100}
            className="w-64 font-mono"
            suggestions={newestFirst(table.builds.flatMap(({ releases }) => releases))}
          />
        </>
      )}
      <Button type="submit" look="primary" disabled={!isLoaded || !canPredict || submit.isPending}>
        Predict
      </Button>
      {submit.error && (
        <div className="w-full">
          <Notice tone="critical">{submit.error.message}</Notice>
        </div>
      )}
    </form>
  );
}
