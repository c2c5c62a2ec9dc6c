import type { SearchHit } from "@/lib/report/fleet";
import type { Report } from "@/lib/report/report";

export interface Destination {
  href: string;
  label: string;
  detail?: string;
}

const MOST = 6;

/** The open snapshot's clusters and findings. The demo and older snapshots are not in the fleet's index. */
export function inSnapshot(id: string, report: Report, text: string): Destination[] {
  const has = (value: string | null | undefined): boolean =>
    value?.toLowerCase().includes(text.toLowerCase()) ?? false;
  const clusters = report.clusters.flatMap((cluster): Destination[] => {
    const { key, name, namespace } = cluster;
    const href = `/s/${id}?${new URLSearchParams({ cluster: key })}`;
    const own = [
      name,
      cluster.clusterId,
      cluster.infraId,
      namespace && `${namespace}-${name.replaceAll(".", "-")}`,
    ].find(has);
    if (own) return [{ href, label: name, detail: own === name ? `${cluster.role} cluster` : own }];
    const member = [...cluster.pools, ...cluster.nodes].find((each) => has(each.name));
    return member ? [{ href: href.replace("?", "/versions?"), label: name, detail: member.name }] : [];
  });
  const findings = report.findings
    .filter(({ summary, check, bug, subjects, evidence }) =>
      [summary, check, bug, ...subjects.map((each) => each.name), ...evidence.map((each) => each.value)].some(
        has,
      ),
    )
    .map((finding) => ({
      href: `/s/${id}?finding=${finding.id}`,
      label: finding.summary,
      detail: finding.severity,
    }));
  return [...clusters.slice(0, MOST), ...findings.slice(0, MOST)];
}

export function inFleet(hits: SearchHit[]): Destination[] {
  return hits.map(({ key, name, match, role, departure }) => ({
    href: `/clusters/${encodeURIComponent(key)}`,
    label: name,
    detail: [departure?.reason, match ? `${match.field} ${match.value}` : `${role} cluster`]
      .filter(Boolean)
      .join(" · "),
  }));
}
