import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { counted } from "@/lib/cluster/wording";

export function OldBadge({ count }: { count: number }): ReactNode {
  return (
    <Badge tone="unknown" icon={History}>
      {counted(count, "old upload")}
    </Badge>
  );
}

export const WHY_UNCHECKED =
  "An earlier pull found this. The latest could not read what it would take to tell.";

export function UncheckedBadge(): ReactNode {
  return (
    <span title={WHY_UNCHECKED}>
      <Badge tone="unknown">unchecked</Badge>
    </span>
  );
}
