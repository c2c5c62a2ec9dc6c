import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { NodeView } from "@/lib/numa/view";

export function PolicyBadge({ node: { policy, verdict } }: { node: NodeView }): ReactNode {
  if (policy === null) return <Badge tone="unknown">policy unknown</Badge>;
  if (verdict === "ineffective") return <Badge tone="warning">policy {policy} is ineffective</Badge>;
  if (verdict !== "changing") return <span className="font-mono text-xs text-muted">{policy}</span>;
  return (
    <Badge tone="info" icon={RefreshCw}>
      policy {policy} is being changed
    </Badge>
  );
}
