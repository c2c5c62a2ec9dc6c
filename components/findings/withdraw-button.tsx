"use client";

import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { Button, type ButtonProps } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { withdrawAcknowledgement } from "@/lib/api/endpoints/acknowledgements";
import { useApiAction } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { Acknowledgement } from "@/lib/report/acknowledgements";
import { AcknowledgedNote } from "./acknowledged";

export function WithdrawButton({
  acknowledgement,
  ...button
}: ButtonProps & { acknowledgement: Acknowledgement }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const action = useApiAction(withdrawAcknowledgement);
  const { id, held } = acknowledgement;
  const close = (): void => setAsking(false);
  return (
    <ForEditors>
      <Button onClick={() => setAsking(true)} {...button}>
        Withdraw
      </Button>
      {isAsking && (
        <ConfirmDialog
          title="Withdraw this acknowledgement?"
          confirm="Withdraw it"
          action={action}
          onConfirm={() => action.mutate({ params: { id } }, { onSuccess: close })}
          onClose={close}
        >
          <AcknowledgedNote {...acknowledgement} />
          <p>
            {held > 0
              ? `${counted(held, "finding")} will return to the headline and the alerts.`
              : "None of its findings is open now."}
          </p>
        </ConfirmDialog>
      )}
    </ForEditors>
  );
}
