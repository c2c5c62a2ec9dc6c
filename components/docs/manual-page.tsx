import Link from "next/link";
import { isValidElement, type ReactNode, useEffect } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

function textOf(node: ReactNode): string {
  if (Array.isArray(node)) return node.map(textOf).join("");
  return isValidElement<{ children?: ReactNode }>(node) ? textOf(node.props.children) : String(node ?? "");
}

function anchorOf(heading: ReactNode): string {
  return textOf(heading)
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
}

/** The pages link to each other as files, so that they also read well in a checkout. */
function linkFrom(slug: string): Components["a"] {
  return function ManualLink({ href = "", children }) {
    if (/^\w+:/.test(href))
      return (
        <a href={href} rel="noreferrer" className="link">
          {children}
        </a>
      );
    const { pathname, hash } = new URL(href, `file:///docs/${slug}.md`);
    if (!/^\/docs\/.*\.md$/.test(pathname)) return children;
    return (
      <Link href={pathname.replace(/\.md$/, "") + hash} prefetch={false} className="link">
        {children}
      </Link>
    );
  };
}

const ELEMENTS: Components = {
  h1: ({ children }) => <h1 className="text-2xl font-semibold tracking-tight">{children}</h1>,
  h2: ({ children }) => (
    <h2 id={anchorOf(children)} className="pt-3 text-lg font-semibold">
      {children}
    </h2>
  ),
  h3: ({ children }) => (
    <h3 id={anchorOf(children)} className="pt-1 font-semibold">
      {children}
    </h3>
  ),
  ul: ({ children }) => <ul className="list-disc space-y-1 pl-5">{children}</ul>,
  ol: ({ children }) => <ol className="list-decimal space-y-1 pl-5">{children}</ol>,
  code: ({ children }) => (
    <code className="rounded bg-sunken px-1 text-[0.9em] in-[pre]:p-0">{children}</code>
  ),
  pre: ({ children }) => (
    <pre tabIndex={0} className="overflow-x-auto rounded-md bg-sunken p-3">
      {children}
    </pre>
  ),
  table: ({ children }) => (
    <div tabIndex={0} className="panel overflow-x-auto text-sm">
      <table className="data-table [&_td:last-child]:min-w-52">{children}</table>
    </div>
  ),
};

export function ManualPage({ slug, markdown }: { slug: string; markdown: string }): ReactNode {
  // The browser looked for the anchor before the manual had loaded.
  useEffect(() => void document.getElementById(location.hash.slice(1))?.scrollIntoView(), [slug]);
  return (
    <article className="panel space-y-3 p-4 text-base leading-relaxed wrap-break-word sm:p-8">
      <Markdown remarkPlugins={[remarkGfm]} components={{ ...ELEMENTS, a: linkFrom(slug) }}>
        {markdown}
      </Markdown>
    </article>
  );
}
