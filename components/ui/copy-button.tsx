"use client";

import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "./button";

const OUTCOMES = {
  copied: { icon: Check, label: "Copied" },
  // Browsers allow it only on https and localhost.
  refused: { icon: X, label: "The browser refused" },
};

/** `text` is asked for at the click, so it can read the address bar. */
export function CopyButton({
  text,
  onCopied,
  icon = Copy,
  children,
  ...props
}: ButtonProps & { text: () => string; onCopied?: () => void }): ReactNode {
  const [outcome, setOutcome] = useState<(typeof OUTCOMES)[keyof typeof OUTCOMES]>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome(OUTCOMES.copied);
      onCopied?.();
    } catch {
      setOutcome(OUTCOMES.refused);
    }
    setTimeout(() => setOutcome(undefined), 2000);
  }
  return (
    <Button icon={outcome?.icon ?? icon} onClick={() => void copy()} {...props}>
      {children}
      <span role="status" className={outcome === OUTCOMES.refused ? "" : "sr-only"}>
        {outcome?.label}
      </span>
    </Button>
  );
}
