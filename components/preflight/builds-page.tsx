"use client";

import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { ForEditors } from "@/components/context/session";
import { HashToolsHeader } from "@/components/hash-tools/hash-tools";
import { useBuilds } from "@/components/hash-tools/use-builds";
import { Button } from "@/components/ui/button";
import { CommandLine } from "@/components/ui/command-line";
import { CsvButton } from "@/components/ui/csv-button";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { TableBox, TableHead } from "@/components/ui/table";
import { usePageDrop } from "@/components/upload/use-page-drop";
import { addBuildFile } from "@/lib/api/endpoints/builds";
import { useAction, useApiAction } from "@/lib/api/hooks";
import { listed } from "@/lib/cluster/wording";
import { tagRange } from "@/lib/hashes/describe";
import { type Build, buildFileSchema, bundledBuilds } from "@/lib/mcs-hash/builds";
import { AddedBuildFiles } from "./added-build-files";

const COLUMNS = [
  "Build",
  "HyperShift Operator",
  "Control plane",
  "Edits the text before hashing",
  "Commits",
  "Source of",
  "From",
];

const cellsOf = (build: Build): string[] => [
  build.id,
  tagRange(build),
  build.releases.join(", "),
  build.mapper ? "yes" : "no",
  String(build.commits.length),
  build.date,
  bundledBuilds.builds.some(({ id }) => id === build.id) ? "bundled" : "added",
];

function AddBuildFile(): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const send = useApiAction(addBuildFile);
  const add = useAction(async (file: File) => {
    const { data } = buildFileSchema.safeParse(await new Response(file).json().catch(() => null));
    if (!data) throw new Error(`${file.name} is not a file that skewscope builds add wrote.`);
    return send.mutateAsync({ body: data });
  });
  usePageDrop(({ files }) => files[0] && add.mutate(files[0]));
  return (
    <div className="panel space-y-2 p-3">
      <p>
        Read a newer tag, a branch or an unmerged pull request from a clone of openshift/hypershift, then add
        the file here.
      </p>
      <CommandLine text="skewscope builds add ./hypershift REF" />
      <input
        ref={input}
        hidden
        type="file"
        accept=".json"
        onChange={({ target }) => {
          if (target.files?.[0]) add.mutate(target.files[0]);
          target.value = "";
        }}
      />
      <Button icon={Upload} disabled={add.isPending} onClick={() => input.current?.click()}>
        Add a build file
      </Button>
      {add.error && <Notice tone="critical">{add.error.message}</Notice>}
      {add.data && <Notice tone="ok">Added {listed(add.data.added)}.</Notice>}
    </div>
  );
}

export function BuildsPage(): ReactNode {
  const { table } = useBuilds();
  const rows = table.builds.toReversed().map(cellsOf);
  return (
    <div className="space-y-3">
      <HashToolsHeader title="Builds">
        A build is a set of openshift/hypershift commits that hash a configuration alike. Any other commit is
        unknown.
      </HashToolsHeader>
      <ForEditors to="add a build">
        <AddBuildFile />
      </ForEditors>
      <AddedBuildFiles />
      <Section
        title={`Known builds, version ${table.version}`}
        aside={<CsvButton name="builds" rows={() => [COLUMNS, ...rows]} />}
      >
        <TableBox className="panel">
          <table className="data-table whitespace-nowrap">
            <TableHead columns={COLUMNS} />
            <tbody>
              {rows.map((cells) => (
                <tr key={cells[0]}>
                  {cells.map((cell, index) => (
                    <td key={index} className={index < 3 ? "font-mono" : "tabular-nums"}>
                      {cell || "–"}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </TableBox>
      </Section>
    </div>
  );
}
