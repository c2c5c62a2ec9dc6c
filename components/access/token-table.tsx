"use client";

import { Ban, KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { CsvButton } from "@/components/ui/csv-button";
import { Section } from "@/components/ui/page-header";
import { EmptyState, Loaded } from "@/components/ui/states";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { listTokens, revokeToken, type TokenInfo } from "@/lib/api/endpoints/access";
import { useApi, useApiAction } from "@/lib/api/hooks";
import { NewTokenDialog } from "./new-token-dialog";

const COLUMNS = {
  name: "Name",
  id: "Id",
  role: "Role",
  state: "State",
  createdBy: "Made by",
  createdAt: "Made",
  expiresAt: "Expires",
  lastUsedAt: "Last used",
} satisfies Record<keyof TokenInfo, string>;

const csvRows = (tokens: TokenInfo[]) => [
  Object.values(COLUMNS),
  ...tokens.map((token) => Object.keys(COLUMNS).map((key) => token[key as keyof TokenInfo])),
];

function RevokeDialog({ token, onClose }: { token: TokenInfo; onClose: () => void }): ReactNode {
  const revocation = useApiAction(revokeToken);
  return (
    <ConfirmDialog
      title="Revoke this token?"
      confirm="Revoke the token"
      action={revocation}
      onConfirm={() => revocation.mutate({ params: { id: token.id } }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        Whatever uses <strong>{token.name}</strong> stops working at once. This cannot be undone.
      </p>
    </ConfirmDialog>
  );
}

function TokenRow({ token, onRevoke }: { token: TokenInfo; onRevoke: () => void }): ReactNode {
  const isActive = token.state === "active";
  return (
    <tr>
      <th scope="row" className="font-medium">
        <Wrapping>{token.name}</Wrapping>
      </th>
      <td className="font-mono">{token.id}</td>
      <td>{token.role}</td>
      <td>
        <Badge tone={isActive ? "ok" : "unknown"} icon={isActive ? undefined : Ban}>
          {token.state}
        </Badge>
      </td>
      <td>
        <Wrapping least={16}>{token.createdBy}</Wrapping>
      </td>
      {(["createdAt", "expiresAt", "lastUsedAt"] as const).map((time) => (
        <td key={time} className="text-muted">
          {token[time] ? <Time value={token[time]} /> : "never"}
        </td>
      ))}
      <td className="py-0">
        {isActive && (
          <Button look="quiet" className="h-7!" aria-label={`Revoke ${token.name}`} onClick={onRevoke}>
            Revoke
          </Button>
        )}
      </td>
    </tr>
  );
}

export function TokenTable(): ReactNode {
  const tokens = useApi(listTokens, {});
  const [open, setOpen] = useState<"new" | TokenInfo>();
  const close = (): void => setOpen(undefined);
  const actions = (
    <div className="flex gap-2">
      <CsvButton name="tokens" rows={() => csvRows(tokens.data?.items ?? [])} />
      <Button icon={Plus} onClick={() => setOpen("new")}>
        New token
      </Button>
    </div>
  );
  return (
    <Section title="API tokens" aside={actions}>
      <Loaded query={tokens}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState icon={KeyRound} title="No tokens yet">
              A token lets a pipeline upload, or Prometheus read the metrics, with nobody signed in.
            </EmptyState>
          ) : (
            <TableBox className="panel">
              <table className="data-table whitespace-nowrap">
                <TableHead columns={[...Object.values(COLUMNS), ""]} />
                <tbody>
                  {items.map((token) => (
                    <TokenRow key={token.id} token={token} onRevoke={() => setOpen(token)} />
                  ))}
                </tbody>
              </table>
            </TableBox>
          )
        }
      </Loaded>
      {open === "new" ? (
        <NewTokenDialog onClose={close} />
      ) : (
        open && <RevokeDialog token={open} onClose={close} />
      )}
    </Section>
  );
}
