"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/lib/api/hooks";
import { type Cell, toCsv } from "@/lib/report/csv";
import { Button } from "./button";

export function saveFile(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** `rows` starts with the header, and is asked for at the click. */
export function CsvButton({
  name,
  rows,
}: {
  name: string;
  rows: () => Cell[][] | Promise<Cell[][]>;
}): ReactNode {
  const save = useAction(async () =>
    saveFile(`skewscope-${name}.csv`, new Blob([toCsv(await rows())], { type: "text/csv" })),
  );
  return (
    <>
      {save.error && (
        <span role="alert" className="text-critical">
          No CSV was saved. {save.error.message}
        </span>
      )}
      <Button
        look="quiet"
        icon={Download}
        aria-label={`Download ${name} as CSV`}
        aria-disabled={save.isPending}
        className="aria-disabled:opacity-50"
        onClick={() => save.mutate()}
      >
        CSV
      </Button>
    </>
  );
}
