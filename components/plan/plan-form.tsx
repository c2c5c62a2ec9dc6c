"use client";

import type { ComponentProps, FormEvent, ReactNode } from "react";
import { SnapshotField } from "@/components/snapshot-list/snapshot-choice";
import { Button } from "@/components/ui/button";
import { QueryField } from "@/components/ui/field";
import { pushHref } from "@/components/ui/query-link";
import { DEFAULT_WAVES, LARGEST_WAVE } from "@/lib/planning/plan/model";

function submit(event: FormEvent<HTMLFormElement>): void {
  event.preventDefault();
  const given = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value).trim()]);
  pushHref(`/plan?${new URLSearchParams(given.filter(([, value]) => value))}`);
}

export function PlanForm(snapshots: ComponentProps<typeof SnapshotField>): ReactNode {
  const size = { type: "number", max: LARGEST_WAVE, className: "w-24" };
  return (
    <form className="flex flex-wrap items-end gap-3" onSubmit={submit}>
      <SnapshotField {...snapshots} />
      <QueryField
        name="to"
        label="Target release"
        placeholder="4.19 or 4.19.6"
        required
        maxLength={300}
        className="w-44 font-mono"
      />
      <QueryField
        name="canary"
        label="Canaries"
        min={0}
        placeholder={String(DEFAULT_WAVES.canary)}
        {...size}
      />
      <QueryField
        name="batch"
        label="Wave size"
        min={1}
        placeholder={String(DEFAULT_WAVES.batch)}
        {...size}
      />
      <QueryField
        name="label"
        label="Waves by label"
        placeholder="by management cluster"
        maxLength={320}
        className="w-56"
      />
      <Button type="submit" look="primary">
        Plan
      </Button>
    </form>
  );
}
