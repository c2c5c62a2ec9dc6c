"use client";

import { type Query, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/text";
import { isCutOff } from "./outage";

const RETRY_MS = 5000;
const PATIENCE_MS = 30_000;

/** On every page: says when what is shown can no longer be renewed, and keeps trying. */
export function ServerNotice(): ReactNode {
  const queries = useQueryClient();
  const [shownFrom, setShownFrom] = useState<number>();
  useEffect(() => {
    const cache = queries.getQueryCache();
    const askedAt = new WeakMap<Query, number>();
    const hangs = (query: Query): boolean =>
      query.state.data !== undefined &&
      query.state.fetchStatus === "fetching" &&
      Date.now() - (askedAt.get(query) ?? Infinity) > PATIENCE_MS;
    function look(): void {
      const behind = cache.findAll({ type: "active", predicate: (query) => isCutOff(query) || hangs(query) });
      setShownFrom(
        behind.length > 0 ? Math.min(...behind.map(({ state }) => state.dataUpdatedAt)) : undefined,
      );
    }
    const stop = cache.subscribe((event) => {
      if (event.type !== "updated") return;
      const [query, { type }] = [event.query as Query, event.action];
      if (type === "fetch" && !askedAt.has(query)) askedAt.set(query, Date.now());
      if (type !== "success" && type !== "error") return;
      askedAt.delete(query);
      look();
    });
    const timer = setInterval(() => {
      look();
      void queries.refetchQueries({ type: "active", predicate: isCutOff }, { cancelRefetch: false });
    }, RETRY_MS);
    return () => {
      stop();
      clearInterval(timer);
    };
  }, [queries]);
  if (shownFrom === undefined) return null;
  return (
    <div className="sticky top-2 z-40 mb-3">
      <Notice tone="critical">
        <strong>The server is not answering.</strong> This page is as it was at{" "}
        <Time value={new Date(shownFrom).toISOString()} />, and will catch up by itself.
      </Notice>
    </div>
  );
}
