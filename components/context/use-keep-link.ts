import { useQueries, useQueryClient } from "@tanstack/react-query";
import { usePathname, useSearchParams } from "next/navigation";
import { call } from "@/lib/api/client";
import { getFinding } from "@/lib/api/endpoints/fleet";
import { annotateSnapshot, getSnapshot } from "@/lib/api/endpoints/snapshots";
import { apiQuery, useAction, useApi } from "@/lib/api/hooks";
import { useSnapshotId } from "./address";
import { useIsEditor, usePermalink } from "./session";

/** The parameters in which a page names further snapshots. */
const namedOn = (page: string): string[] =>
  page === "/compare" ? ["from", "to"] : ["snapshot", "fromSnapshot"];

interface LastingLink {
  text: () => string;
  /** Call it once the link is copied. It pins the pulls that the link needs, which would otherwise die in the channel. */
  keep: () => void;
  /** False until it is known which snapshot has the open proof. */
  isReady: boolean;
  /** When the first of the pulls that it needs may go. */
  expiresAt: string | undefined;
  /** Why they could not be pinned. */
  error: Error | null;
}

/** A link to `path`, or to this very view. The latest fleet moves on, so a proof in it is linked in its own snapshot. */
export function useLastingLink({ path, snapshot }: { path?: string; snapshot?: string } = {}): LastingLink {
  const [queries, permalink, isEditor] = [useQueryClient(), usePermalink(), useIsEditor()];
  const [inPath, page, search] = [useSnapshotId(), usePathname(), useSearchParams()];
  const id = (inPath === "latest" && !path && search.get("finding")) || "";
  const finding = useApi(getFinding, { params: { id } }, { enabled: id !== "" });
  const proof = finding.error ? undefined : finding.data;

  const named = proof
    ? [proof.snapshotId]
    : [snapshot, inPath, ...namedOn(page).map((name) => search.get(name))];
  const ids = [...new Set(named.filter((each): each is string => Boolean(each) && each !== "latest"))];
  const needed = useQueries({
    queries: ids.map((id) => ({ ...apiQuery(getSnapshot, { params: { id } }), staleTime: Infinity })),
  });
  const pinning = useAction(
    async (ids: string[]) => {
      for (const id of ids)
        if ((await call(getSnapshot, { params: { id } })).expiresAt)
          await call(annotateSnapshot, { params: { id }, body: { pinned: true } });
    },
    { onSuccess: () => void queries.invalidateQueries({ queryKey: [getSnapshot.path] }) },
  );

  function pathOfProof(): string | undefined {
    if (!proof) return undefined;
    const query = new URLSearchParams({ cluster: proof.cluster.key, finding: id });
    // The fleet shows a snapshot as today's facts read it, which its first report may not.
    if (needed[0]?.data?.analysedWithCurrent === false) query.set("as", "current");
    return `/s/${proof.snapshotId}?${query}`;
  }
  return {
    text: () => permalink(path ?? pathOfProof()),
    keep: () => void (isEditor && ids.length > 0 && pinning.mutate(ids)),
    isReady: id === "" || !(finding.isLoading || needed.some((each) => each.isLoading)),
    expiresAt: needed.flatMap(({ data }) => data?.expiresAt ?? []).sort()[0],
    error: pinning.error,
  };
}

/** For text that holds this page's link. */
export function useKeepLink(): () => void {
  return useLastingLink().keep;
}
