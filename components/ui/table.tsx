"use client";

import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";

/** Scrolls a table sideways, but only one that does not fit: in a box that scrolls, the header no longer sticks. */
export function TableBox({ className = "", ...props }: ComponentProps<"div">): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const [scrolls, setScrolls] = useState(false);
  useEffect(() => {
    const [box, table] = [ref.current, ref.current?.querySelector("table")];
    if (!box || !table) return;
    const sizes = new ResizeObserver(() => setScrolls(table.offsetWidth > box.clientWidth));
    sizes.observe(box);
    sizes.observe(table);
    return () => sizes.disconnect();
  }, [props.children]);
  return (
    <div
      ref={ref}
      tabIndex={scrolls ? 0 : undefined}
      // Relative, or text for screen readers would escape the box and widen the page.
      className={`@container relative ${scrolls ? "overflow-x-auto" : "overflow-x-clip"} ${className}`}
      {...props}
    />
  );
}

/** For a cell that spans a `TableBox`'s table: its text wraps to what can be seen, and stays there on scrolling. */
export function InView({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="sticky left-3 max-w-[calc(100cqw-1.5rem)] whitespace-normal contain-inline-size">
      {children}
    </div>
  );
}

/** A table's header row. Give an empty name to a column of buttons. */
export function TableHead({ columns }: { columns: readonly string[] }): ReactNode {
  return (
    <thead>
      <tr>
        {columns.map((column) => (
          <th key={column} className={column ? undefined : "w-0"}>
            {column || <span className="sr-only">Actions</span>}
          </th>
        ))}
      </tr>
    </thead>
  );
}
