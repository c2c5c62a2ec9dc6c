import type { Root } from "@/lib/capture/capture";
import {
  folderOf,
  gatherExtraTree,
  insightsFile,
  isDataFile,
  mustGatherTree,
  nameOf,
  type Place,
} from "./layout";

export type TreeLayout = Exclude<Root["layout"], "live" | "loose">;

/** The folders known so far to hold one API server's objects. A tar may show a folder's files in any order. */
export class Trees {
  readonly #layouts = new Map<string, TreeLayout>();

  notice(path: string, place: Place, isInArchive: boolean): void {
    // An Insights archive can also hold the folders of an inspect tree, so its mark overrules theirs.
    if ("tree" in place) {
      if (!this.#layouts.has(place.tree)) this.#layouts.set(place.tree, "inspect");
    } else if (place.role === "other") {
      const insights = insightsFile(path);
      if (insights?.isMarker) this.#layouts.set(insights.tree, "insights");
      const gatherExtra = gatherExtraTree(path);
      if (gatherExtra !== undefined) this.#layouts.set(gatherExtra, "gather-extra");
      const mustGather = isInArchive ? mustGatherTree(path) : undefined;
      if (mustGather !== undefined && !this.#layouts.has(mustGather))
        this.#layouts.set(mustGather, "inspect");
    }
  }

  layoutOf(tree: string): TreeLayout | undefined {
    return this.#layouts.get(tree);
  }

  /** The innermost tree that holds the path. */
  around(path: string): string | undefined {
    for (let folder = folderOf(path); ; folder = folderOf(folder)) {
      if (this.#layouts.has(folder)) return folder;
      if (folder === "") return undefined;
    }
  }

  /**
   * Whether a collector put this archive inside its own tree: the dump's copy of itself,
   * or an older Insights archive, which must not override what was gathered later.
   */
  ownsArchive(path: string): boolean {
    const tree = this.around(path);
    return tree !== undefined && (folderOf(path) !== tree || nameOf(path) === "hypershift-dump.tar.gz");
  }

  /** Whether it is one of a tree's logs, metrics and the like. Only YAML or JSON there can hold objects. */
  isBallast(path: string): boolean {
    const tree = this.around(path);
    if (tree === undefined || folderOf(path) === tree) return false;
    return !isDataFile(path) || mustGatherTree(path) === tree;
  }

  /** Whether it is among the extras of an Insights archive, such as a few of the cluster's Pods. */
  isInsightsExtra(path: string): boolean {
    const match = /(?:^|\/)(config|conditional|aggregated|events|insights-operator)\//g;
    return [...path.matchAll(match)].some(
      ({ index }) => this.#layouts.get(path.slice(0, index)) === "insights" && !insightsFile(path)?.kind,
    );
  }
}
