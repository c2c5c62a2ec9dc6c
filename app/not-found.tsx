import Link from "next/link";
import type { ReactNode } from "react";
import { PageTitle } from "@/components/ui/page-header";
import { EmptyState } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  return (
    <EmptyState title="There is no such page">
      <PageTitle parts={["Not found"]} />
      Check that the link is whole, or go to the{" "}
      <Link href="/" className="link">
        home page
      </Link>
      .
    </EmptyState>
  );
}
