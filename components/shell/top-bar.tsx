"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import { SCREENS } from "@/lib/cluster/check";
import { Account } from "./account";
import { NAVIGATION } from "./navigation";
import { Shortcuts } from "./shortcuts";

export function TopBar(): ReactNode {
  const [, first = "", id] = usePathname().split("/");
  const section = [...SCREENS, "clusters", "acknowledged"].includes(first) ? "/" : `/${first}`;
  const nav = useRef<HTMLElement>(null);
  // A phone has room for only a few of the links.
  useEffect(() => {
    const current = nav.current?.querySelector<HTMLElement>("[aria-current]");
    if (current) nav.current?.scrollTo({ left: current.offsetLeft - current.offsetWidth / 2 });
  }, [section]);
  return (
    <header className="border-b bg-panel">
      <a href="#main" className="link sr-only focus:not-sr-only">
        Skip to the content
      </a>
      <div className="mx-auto flex h-11 max-w-[110rem] items-center gap-2 px-3 sm:gap-4 sm:px-6">
        <Link href="/" className="flex shrink-0 items-center gap-2 text-base font-semibold tracking-tight">
          <img src="/icon.svg" alt="" className="size-5" />
          <span className="max-sm:sr-only">Skewscope</span>
        </Link>
        <nav
          ref={nav}
          aria-label="Main"
          className="relative flex grow gap-0.5 overflow-x-auto max-md:mask-r-from-75% max-md:pr-10"
        >
          {NAVIGATION.map(({ href, label }) => (
            <Link
              key={href}
              // Preflight opens on the snapshot that is on screen.
              href={href === "/preflight" && first === "s" ? `${href}?snapshot=${id}` : href}
              aria-current={href === section ? "page" : undefined}
              className="rounded-md px-2.5 py-1 text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:font-medium aria-[current]:text-ink"
            >
              {label}
            </Link>
          ))}
        </nav>
        <Shortcuts />
        <Account />
      </div>
    </header>
  );
}
