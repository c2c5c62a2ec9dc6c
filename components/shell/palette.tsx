"use client";

import { Command } from "cmdk";
import { useParams, useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { searchFleet } from "@/lib/api/endpoints/fleet";
import { getReport } from "@/lib/api/endpoints/snapshots";
import { useApi } from "@/lib/api/hooks";
import { NAVIGATION } from "./navigation";
import { type Destination, inFleet, inSnapshot } from "./palette-results";

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const { id = "" } = useParams<{ id?: string }>();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState("");
  // An alert prints a label as namespace="name", and a double click takes the quotes along.
  const text = typed
    .trim()
    .replace(/^\w+\s*=\s*/, "")
    .replace(/^["'`]|["'`]?,?$/g, "");

  const report = useApi(
    getReport,
    { params: { id }, query: { as: "first" } },
    { enabled: id !== "", staleTime: Infinity },
  ).data;
  const fleet = useApi(searchFleet, { query: { q: text, former: "too" } }, { enabled: text !== "" });
  const groups: [string, Destination[]][] = [
    ["This snapshot", report && text ? inSnapshot(id, report, text) : []],
    ["The fleet", inFleet(fleet.data?.items ?? [])],
    ["Pages", NAVIGATION.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()))],
  ];
  const hrefs = groups.flatMap(([, destinations]) => destinations.map(({ href }) => href));

  return (
    <Dialog title="Search" onClose={onClose}>
      <Command
        label="Search"
        shouldFilter={false}
        vimBindings={false}
        value={hrefs.includes(chosen) ? chosen : (hrefs[0] ?? "")}
        onValueChange={setChosen}
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={300}
          placeholder="Cluster, cluster id, namespace, node or hash"
          className="field w-full text-base"
        />
        <Command.List className="mt-2">
          {groups.map(
            ([heading, destinations]) =>
              destinations.length > 0 && (
                <Command.Group
                  key={heading}
                  heading={<span className="block px-2 pt-2 pb-1 text-xs text-muted">{heading}</span>}
                >
                  {destinations.map(({ href, label, detail }) => (
                    <Command.Item
                      key={href}
                      value={href}
                      onSelect={() => {
                        router.push(href);
                        onClose();
                      }}
                      className="flex cursor-pointer justify-between gap-4 rounded-md px-2 py-1.5 aria-selected:bg-accent-soft"
                    >
                      <span className="line-clamp-2 font-medium wrap-anywhere">{label}</span>
                      <span className="max-w-1/2 shrink-0 text-right wrap-anywhere text-muted">{detail}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
        {(fleet.error || hrefs.length === 0) && (
          <p role="status" className="px-2 py-4 text-center text-muted">
            {fleet.error?.message ?? (fleet.isFetching ? "Searching…" : "No cluster, node or hash matches.")}
          </p>
        )}
      </Command>
    </Dialog>
  );
}
