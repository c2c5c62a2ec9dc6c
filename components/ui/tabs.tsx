"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

export interface Tab {
  href: string;
  label: string;
  badge?: ReactNode;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label={label} className="mb-3 flex flex-wrap gap-x-1 shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={tab.href.split("?")[0] === path ? "page" : undefined}
          className="flex items-center gap-1.5 border-b-2 border-b-[transparent] px-2 py-1.5 sm:px-3 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {tab.label}
          {tab.badge}
        </Link>
      ))}
    </nav>
  );
}
