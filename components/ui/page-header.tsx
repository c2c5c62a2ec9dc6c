import type { ReactNode } from "react";

/** The browser tab's title. The part that tells tabs apart goes first. */
export function PageTitle({ parts }: { parts: string[] }): ReactNode {
  return <title>{[...parts, "Skewscope"].join(" · ")}</title>;
}

export function PageHeader({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="mb-3 flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
      <div className="min-w-0 grow basis-80">
        <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
        <div className="text-muted">{children}</div>
      </div>
      <div className="flex flex-wrap gap-2">{actions}</div>
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title}>
      <div className="mb-1.5 flex items-center justify-between gap-3">
        <h2 className="font-semibold">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
