"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ApiError } from "@/lib/api/endpoint";
import { getFinding } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";
import type { ViewItem } from "@/lib/report/views";
import { EndedFinding } from "./ended-finding";
import { FindingDrawer } from "./finding-drawer";
import { MissingFinding } from "./missing-finding";

/** The latest fleet has no one report, so a finding that is not among those `drawn` is asked for by its id. */
export function LatestFindingDrawer({ drawn = [] }: { drawn?: ViewItem[] }): ReactNode {
  const wanted = useSearchParams().get("finding");
  const id = wanted ?? "";
  const item = drawn.find(({ findings, linked }) =>
    [...findings, ...linked].some((finding) => finding.id === id),
  );
  const { data, error } = useApi(getFinding, { params: { id } }, { enabled: id !== "" && !item });
  if (item) return <FindingDrawer findings={[...item.findings, ...item.linked]} clusters={[item.cluster]} />;
  if (error instanceof ApiError && error.status === 404) return <EndedFinding id={id} />;
  // A proof that is open stays so while the server does not answer.
  if (data) return <FindingDrawer findings={[data.finding, ...data.linked]} clusters={[data.cluster]} />;
  return (error || wanted === "") && <MissingFinding id={id} why={error?.message ?? ""} />;
}
