"use client";

import { LockKeyhole } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { PageTitle } from "@/components/ui/page-header";
import { EmptyState } from "@/components/ui/states";
import { urlOf } from "@/lib/api/client";
import { type SignInFailure, startSignIn } from "@/lib/api/endpoints/access";

const REASONS = new Map<string, string>(
  Object.entries({
    "too-late":
      "This sign-in was already used, took over an hour, or began in another browser. Open your link again.",
    refused: "The sign-in was cancelled, or your provider does not let you use this server.",
    unnamed:
      "Your provider gave no verified name for you. Verify your email address there, or ask whoever runs this server to check --oidc-user-claim.",
    failed: "The provider's answer was not accepted. The server's log says why.",
  } satisfies Record<SignInFailure, string>),
);

export function SignedOutPage(): ReactNode {
  const query = useSearchParams();
  const reason = REASONS.get(query.get("failure") ?? "");
  const title = reason ? "You could not be signed in" : "You have signed out";
  return (
    <div className="mx-auto max-w-2xl pt-12">
      <PageTitle parts={[title]} />
      <EmptyState icon={LockKeyhole} title={title}>
        <p>{reason ?? "You may still be signed in at your provider."}</p>
        <a
          href={urlOf(startSignIn, { query: { next: query.get("next") ?? "/" } })}
          className={`mt-3 ${buttonClass("primary")}`}
        >
          Sign in
        </a>
      </EmptyState>
    </div>
  );
}
