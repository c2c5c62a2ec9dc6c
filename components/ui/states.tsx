import type { UseQueryResult } from "@tanstack/react-query";
import { Inbox, type LucideIcon, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/lib/api/endpoint";
import { Button, buttonClass } from "./button";

export function EmptyState({
  title,
  icon: Icon = Inbox,
  children,
}: {
  title: string;
  icon?: LucideIcon;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="panel flex flex-col items-center gap-1 px-6 py-10 text-center">
      <Icon aria-hidden className="mb-1 size-6 text-muted" />
      <h2 className="text-base font-medium">{title}</h2>
      <div className="max-w-xl text-muted">{children}</div>
    </div>
  );
}

export function ErrorState({ error, retry }: { error: Error; retry?: () => void }): ReactNode {
  return (
    <div role="alert">
      <EmptyState title="This could not be loaded" icon={Unplug}>
        <p>{error.message}</p>
        {error instanceof ApiError && error.status === 400 ? (
          // The fault is in the link's query, so trying again cannot help.
          <a href="?" className={`${buttonClass()} mt-3 text-ink`}>
            Open the page without its filters
          </a>
        ) : (
          retry && (
            <Button className="mt-3 text-ink" onClick={retry}>
              Try again
            </Button>
          )
        )}
      </EmptyState>
    </div>
  );
}

export function LoadingState({ label = "Loading" }: { label?: string }): ReactNode {
  return (
    <div role="status" className="panel space-y-3 p-4">
      <p className="text-muted">{label}…</p>
      {["w-3/4", "w-1/2", "w-2/3"].map((width) => (
        <div key={width} className={`h-4 rounded bg-sunken motion-safe:animate-pulse ${width}`} />
      ))}
    </div>
  );
}

/** Draws a query's data, or its loading or error state. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? (
    <ErrorState error={query.error} retry={() => void query.refetch()} />
  ) : (
    <LoadingState />
  );
}
