import type { ReactNode } from "react";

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
