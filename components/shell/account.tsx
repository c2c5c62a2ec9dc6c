"use client";

import { LogOut, UserRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useSession } from "@/components/context/session";
import { Button, buttonClass } from "@/components/ui/button";
import { call } from "@/lib/api/client";
import { signOut } from "@/lib/api/endpoints/access";
import { useAction } from "@/lib/api/hooks";
import { ExpiredSignIn, useHasExpired } from "./expired-sign-in";

function SignOutButton({ via }: { via: string }): ReactNode {
  const { mutate, error } = useAction(async () => {
    if (via === "oidc") await call(signOut, {});
    // A whole new page, so that none of the data stays in this tab.
    location.assign(via === "oidc" ? "/signed-out" : "/oauth/sign_out");
  });
  return (
    <Button
      look="quiet"
      icon={LogOut}
      aria-label="Sign out"
      title={error?.message ?? "Sign out"}
      onClick={() => mutate()}
    >
      {error && "Still signed in"}
    </Button>
  );
}

export function Account(): ReactNode {
  const session = useSession();
  const hasExpired = useHasExpired();
  if (!session || session.via === "local") return null;
  if (hasExpired) return <ExpiredSignIn />;
  return (
    <div className="flex shrink-0 items-center">
      <Link href="/access" className={buttonClass("quiet")}>
        <UserRound aria-hidden className="size-4" />
        <span className="max-w-56 truncate font-normal max-lg:sr-only">{session.name}</span>
        <span className="rounded bg-sunken px-1.5 text-xs max-sm:sr-only">{session.role}</span>
      </Link>
      <SignOutButton via={session.via} />
    </div>
  );
}
