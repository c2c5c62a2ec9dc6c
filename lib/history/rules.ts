import type { Report } from "@/lib/report/report";
import { findSnapshot } from "@/lib/store/snapshots";
import type { Database } from "@/lib/store/tables";

export function rulesOf({ skewscope, catalogue, builds }: Report["analysedWith"]): string {
  return `${skewscope} ${catalogue} ${builds}`;
}

/** Gives the rules that made a snapshot's first report, and asks the store once for each. */
export function rulesLookup(db: Database): (id: string) => Promise<string | undefined> {
  const known = new Map<string, string | undefined>();
  return async (id) => {
    if (!known.has(id)) {
      const summary = (await findSnapshot(db, id))?.summary;
      known.set(id, summary ? rulesOf(summary.analysedWith) : undefined);
    }
    return known.get(id);
  };
}
