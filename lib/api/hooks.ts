import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { call, type InputOf } from "./client";
import type { Endpoint, ResponseOf } from "./endpoint";

type Options<E extends Endpoint> = Omit<UseQueryOptions<ResponseOf<E>>, "queryKey" | "queryFn">;

export function useApi<E extends Endpoint>(
  endpoint: E,
  input: InputOf<E>,
  options: Options<E> = {},
): UseQueryResult<ResponseOf<E>> {
  return useQuery({
    queryKey: [endpoint.path, input],
    queryFn: ({ signal }) => call(endpoint, input, signal),
    ...options,
  });
}

/** Calls a route that changes something, then reloads whatever is on screen. */
export function useApiAction<E extends Endpoint>(
  endpoint: E,
): UseMutationResult<ResponseOf<E>, Error, InputOf<E>> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: InputOf<E>) => call(endpoint, input),
    onSuccess: () => void client.invalidateQueries(),
  });
}
