import type { Query } from "@tanstack/react-query";
import { ApiError } from "@/lib/api/endpoint";

/** What it shows is from before a reload that the server failed. A refusal is an answer, and does not count. */
export function isCutOff({ state: { data, error } }: Query): boolean {
  return data !== undefined && error instanceof ApiError && (error.status === 0 || error.status >= 500);
}
