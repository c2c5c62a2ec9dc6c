"use client";

import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ForEditors } from "@/components/context/session";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { createDemo } from "@/lib/api/endpoints/snapshots";
import { useApiAction } from "@/lib/api/hooks";

export function DemoButton(): ReactNode {
  const router = useRouter();
  const demo = useApiAction(createDemo);
  return (
    <ForEditors>
      <Button
        icon={FlaskConical}
        // Still disabled while the new page loads.
        disabled={demo.isPending || demo.isSuccess}
        onClick={() => demo.mutate({}, { onSuccess: ({ id }) => router.push(`/s/${id}`) })}
      >
        Try the demo
      </Button>
      {demo.error && <Notice tone="critical">{demo.error.message}</Notice>}
    </ForEditors>
  );
}
