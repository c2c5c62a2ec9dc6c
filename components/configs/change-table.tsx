import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { TableBox, TableHead } from "@/components/ui/table";
import type { Change } from "@/lib/configs/changes";
import type { ConfigEffect } from "@/lib/configs/cost";
import type { Entry, Section } from "@/lib/configs/entries";

const EFFECTS: Record<ConfigEffect, { tone: Tone; label: string }> = {
  unchanged: { tone: "ok", label: "unchanged" },
  live: { tone: "info", label: "no drain" },
  "may-drain": { tone: "warning", label: "may drain" },
  drain: { tone: "warning", label: "drain" },
  unknown: { tone: "unknown", label: "cannot tell" },
  reboot: { tone: "warning", label: "reboot" },
  refused: { tone: "critical", label: "refused" },
};

const SECTION_LABELS: Record<Section, string> = {
  "os-image": "OS image",
  "kernel-type": "Kernel",
  "kernel-argument": "Kernel argument",
  extension: "Extension",
  fips: "FIPS",
  file: "File",
  unit: "Unit",
  user: "User",
  fixed: "Ignition",
};

export function EffectBadge({ effect }: { effect: ConfigEffect }): ReactNode {
  return <Badge tone={EFFECTS[effect].tone}>{EFFECTS[effect].label}</Badge>;
}

export function EntryName({ section, name }: Pick<Entry, "section" | "name">): ReactNode {
  return (
    <>
      <span className={name ? "text-muted" : undefined}>{SECTION_LABELS[section]}</span>{" "}
      <span className="font-mono wrap-anywhere">{name}</span>
    </>
  );
}

/** An image's digest is told apart by its start. */
function withShortImages(detail: string): string {
  return detail.replace(/(@sha256:[0-9a-f]{12})[0-9a-f]{52}/g, "$1…");
}

export function ChangeTable({ changes }: { changes: Change[] }): ReactNode {
  return (
    <TableBox>
      <table aria-label="Changes" className="data-table [&_td]:align-top">
        <TableHead columns={["What", "Change", "MachineConfig", "Cost"]} />
        <tbody>
          {changes.map((change) => (
            <tr key={`${change.section} ${change.name}`}>
              <td className="w-[34%] min-w-48">
                <EntryName {...change} />
              </td>
              <td title={change.detail} className="w-[22%] min-w-44 wrap-anywhere">
                {[
                  change.kind === "changed" && change.detail ? "" : change.kind,
                  withShortImages(change.detail),
                ]
                  .filter(Boolean)
                  .join(", ")}
              </td>
              <td className="w-[18%] min-w-44 font-mono">
                {change.by.join(", ") || (
                  <span className="font-sans text-muted">
                    {change.section === "os-image" ? "the release" : "not known"}
                  </span>
                )}
              </td>
              <td className="min-w-56">
                <EffectBadge effect={change.effect} /> <span className="text-muted">{change.why}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </TableBox>
  );
}
