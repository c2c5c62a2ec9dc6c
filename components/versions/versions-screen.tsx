"use client";

import type { ReactNode } from "react";
import { ClusterPanel } from "@/components/screen/cluster-panel";
import { ScreenFrame } from "@/components/screen/screen-frame";

export function VersionsScreen(): ReactNode {
  return (
    <ScreenFrame screen="versions" empty="Nothing that this screen draws was collected.">
      {(items) =>
        items.map((item) => (
          <ClusterPanel key={item.cluster.key} item={item}>
            {null}
          </ClusterPanel>
        ))
      }
    </ScreenFrame>
  );
}
