"use client";

import { Keyboard, Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLastingLink } from "@/components/context/use-keep-link";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Palette } from "./palette";

const KEYS = [
  ["Ctrl or ⌘ K", "Find a cluster by anything in an alert, or go to a page"],
  ["/", "Filter this page"],
  ["j and k", "Move to the next or the previous row"],
  ["Enter", "Open the row, or a finding's proof"],
  ["Esc", "Close the proof, or leave the filter"],
  ["y", "Copy the link to this view"],
  ["?", "Show these keys"],
];

/** Rows are real links, so moving the focus is all that Enter needs. */
function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("main [data-row]")].filter((row) =>
    row.checkVisibility(),
  );
  const wanted = step === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const ahead = rows.filter(
    (row) => (document.activeElement ?? document.body).compareDocumentPosition(row) & wanted,
  );
  ahead.at(step === 1 ? 0 : -1)?.focus();
}

function Help({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
        {KEYS.map(([key, meaning]) => (
          <div key={key} className="contents">
            <dt>
              <kbd className="rounded border border-line-strong bg-sunken px-1.5 py-0.5">{key}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

export function Shortcuts(): ReactNode {
  const [open, setOpen] = useState<"palette" | "help">();
  const { text: permalink, keep: keepLink } = useLastingLink();
  const [toast, setToast] = useState("");

  useEffect(() => {
    async function copyLink(): Promise<void> {
      try {
        await navigator.clipboard.writeText(permalink());
        setToast("Link copied");
        keepLink();
      } catch {
        setToast("The browser refused to copy");
      }
      setTimeout(() => setToast(""), 2000);
    }

    const onPage = new Map<string, () => void>([
      ["/", () => document.querySelector<HTMLElement>("[data-filter]")?.focus()],
      ["j", () => moveFocus(1)],
      ["k", () => moveFocus(-1)],
      ["?", () => setOpen("help")],
    ]);

    function actionFor({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): (() => void) | undefined {
      if (key === "k" && (ctrlKey || metaKey)) return () => setOpen("palette");
      const element = target as HTMLElement;
      if (key === "Escape" && element.matches("[data-filter]")) return () => element.blur();
      if (ctrlKey || metaKey || altKey || element.matches("input, textarea, select")) return undefined;
      if (key === "y") return () => void copyLink();
      return element.closest("[role=dialog]") ? undefined : onPage.get(key);
    }

    function onKeyDown(event: KeyboardEvent): void {
      const action = actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [permalink, keepLink]);

  const close = (): void => setOpen(undefined);
  return (
    <div className="flex shrink-0 gap-1">
      <Button icon={Search} className="font-normal text-muted" onClick={() => setOpen("palette")}>
        <span className="max-lg:sr-only">
          Search <kbd className="ml-4 text-xs">Ctrl K</kbd>
        </span>
      </Button>
      <Button
        look="quiet"
        icon={Keyboard}
        aria-label="Keys"
        title="Keys"
        className="max-sm:hidden"
        onClick={() => setOpen("help")}
      />
      {open === "palette" && <Palette onClose={close} />}
      {open === "help" && <Help onClose={close} />}
      <p
        aria-live="polite"
        className="fixed bottom-6 left-1/2 z-60 -translate-x-1/2 rounded-md bg-ink text-page not-empty:px-3 not-empty:py-1.5"
      >
        {toast}
      </p>
    </div>
  );
}
