"use client";

import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { InputOf } from "@/lib/api/client";
import type { Endpoint } from "@/lib/api/endpoint";
import { useApiAction } from "@/lib/api/hooks";
import { Button } from "./button";
import { ConfirmDialog } from "./confirm-dialog";

/** Asks `question`, with the children as what will follow, and only then calls the endpoint. */
export function RemoveButton<E extends Endpoint>({
  endpoint,
  input,
  label,
  question,
  children,
}: {
  endpoint: E;
  input: InputOf<E>;
  label: string;
  question: string;
  children: ReactNode;
}): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const removal = useApiAction(endpoint);
  function close(): void {
    setAsking(false);
    removal.reset();
  }
  return (
    <>
      <Button look="quiet" icon={Trash2} aria-label={label} className="h-7!" onClick={() => setAsking(true)}>
        Remove
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={question}
          confirm="Remove it"
          action={removal}
          onConfirm={() => removal.mutate(input, { onSuccess: close })}
          onClose={close}
        >
          <p>{children}</p>
        </ConfirmDialog>
      )}
    </>
  );
}
