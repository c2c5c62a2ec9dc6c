import { headers } from "next/headers";
import type { ReactNode } from "react";
import { ServerNotice } from "@/components/context/server-notice";
import { SessionProvider } from "@/components/context/session";
import { Providers } from "@/components/shell/providers";
import { StrayDrop } from "@/components/shell/stray-drop";
import { TopBar } from "@/components/shell/top-bar";
import { SESSION_HEADER, type SessionInfo } from "@/lib/api/endpoints/access";
import "./globals.css";

// Every page reads its state from the query, so none is drawn ahead of time.
export const dynamic = "force-dynamic";

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const session = JSON.parse(
    decodeURIComponent((await headers()).get(SESSION_HEADER) || "null"),
  ) as SessionInfo | null;
  return (
    <html lang="en">
      <head>
        <link rel="icon" href="/icon.svg" type="image/svg+xml" />
      </head>
      <body>
        <SessionProvider session={session}>
          <Providers>
            <TopBar />
            <StrayDrop />
            <main id="main" className="mx-auto max-w-[110rem] px-3 pt-4 pb-16 sm:px-6">
              <ServerNotice />
              {children}
            </main>
          </Providers>
        </SessionProvider>
      </body>
    </html>
  );
}
