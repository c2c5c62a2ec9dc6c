import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { pushQuery } from "@/components/ui/query-link";
import { deleteProposal } from "@/lib/api/endpoints/preflight";
import { useApiAction } from "@/lib/api/hooks";

export function DeleteProposal({ id }: { id: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const remove = useApiAction(deleteProposal);
  function onSuccess(): void {
    setAsking(false);
    pushQuery({ machineConfig: null, hostedCluster: null, cluster: null });
  }
  return (
    <>
      <Button look="quiet" icon={Trash2} onClick={() => setAsking(true)}>
        Delete the change
      </Button>
      {isAsking && (
        <ConfirmDialog
          title="Delete this proposed change?"
          confirm="Delete it"
          action={remove}
          onConfirm={() => remove.mutate({ params: { id } }, { onSuccess })}
          onClose={() => setAsking(false)}
        >
          <p>Links to predictions that were made with it will stop working. The snapshot stays.</p>
        </ConfirmDialog>
      )}
    </>
  );
}
