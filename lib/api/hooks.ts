import {
  hashKey,
  useMutation,
  type UseMutationOptions,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useState } from "react";
import { call, type InputOf } from "./client";
import type { Endpoint, ResponseOf } from "./endpoint";

type Options<E extends Endpoint> = Omit<UseQueryOptions<ResponseOf<E>>, "queryKey" | "queryFn">;

/** For `useQueries`. */
export function apiQuery<E extends Endpoint>(endpoint: E, input: InputOf<E>): UseQueryOptions<ResponseOf<E>> {
  return { queryKey: [endpoint.path, input], queryFn: ({ signal }) => call(endpoint, input, signal) };
}

export function useApi<E extends Endpoint>(
  endpoint: E,
  input: InputOf<E>,
  options: Options<E> = {},
): UseQueryResult<ResponseOf<E>> {
  return useQuery({ ...apiQuery(endpoint, input), ...options });
}

/** `useMutation`, but `mutate` does not repeat what is still running. A disabled button is drawn too late for that. */
export function useAction<Result, Input = void>(
  mutationFn: (input: Input) => Promise<Result>,
  options: Pick<UseMutationOptions<Result, Error, Input>, "onSuccess" | "onError"> = {},
): UseMutationResult<Result, Error, Input> {
  const [running] = useState(() => new Set<string>());
  const mutation = useMutation({
    ...options,
    mutationFn,
    onSettled: (_result, _error, input) => void running.delete(hashKey([input])),
  });
  return {
    ...mutation,
    mutate(...args) {
      const key = hashKey([args[0]]);
      if (running.has(key)) return;
      running.add(key);
      mutation.mutate(...args);
    },
  };
}

/** Calls a route that changes something, then reloads whatever is on screen. */
export function useApiAction<E extends Endpoint>(
  endpoint: E,
): UseMutationResult<ResponseOf<E>, Error, InputOf<E>> {
  const client = useQueryClient();
  return useAction((input: InputOf<E>) => call(endpoint, input), {
    onSuccess: () => void client.invalidateQueries(),
  });
}
