import { counted, listed } from "@/lib/cluster/wording";
import { groupByCause } from "@/lib/report/groups";
import { inertInSlack } from "@/lib/report/inert";
import type { CriticalFinding } from "@/lib/store/announcements";

const MOST_CAUSES = 5;
const MOST_CLUSTERS = 8;
const LONGEST_LINE = 500;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Slack reads these three as markup, such as <!channel>. */
function slackText(text: string): string {
  // By character: half of one is not valid text.
  const characters = [...text];
  const short = characters.length > LONGEST_LINE ? `${characters.slice(0, LONGEST_LINE).join("")}…` : text;
  return inertInSlack(short).replace(/[&<>]/g, (character) => ENTITIES[character] ?? "");
}

export interface Announcement {
  source: string;
  check: string;
  findings: CriticalFinding[];
  snapshotUrl: string;
}

/** One cause, in the words of its first finding. */
function bulletOf(alike: [CriticalFinding, ...CriticalFinding[]]): string {
  const [{ clusterName, summary }] = alike;
  const names = [...new Map(alike.map((each) => [each.clusterKey, each.clusterName])).values()];
  const returned = alike.filter((each) => each.returned);
  const known = returned.length < alike.length ? `${returned.length} of them acknowledged` : "Acknowledged";
  const isExample = names.length > 1 && alike.some((each) => each.summary !== summary);
  const parts = [
    `${listed(names, MOST_CLUSTERS)}${isExample ? `. In ${clusterName}` : ""}:`,
    summary,
    names.length === 1 && alike.length > 1 && `And ${alike.length - 1} more like it.`,
    returned[0] && `(${known} before, but ${returned[0].returned}.)`,
  ];
  return `• ${parts.flatMap((part) => (part ? slackText(part) : [])).join(" ")}`;
}

/** The body for a Slack incoming webhook. It stays short, however many findings there are. */
export function slackMessage({ source, check, findings, snapshotUrl }: Announcement): object {
  const clusters = new Set(findings.map(({ clusterKey }) => clusterKey)).size;
  const causes = [...groupByCause(findings).values()];
  const left = causes.length - MOST_CAUSES;
  const text = [
    `Skewscope: ${counted(findings.length, "new critical finding")} of ${check} in ${counted(clusters, "cluster")}, from ${slackText(source)}`,
    ...causes.slice(0, MOST_CAUSES).map(bulletOf),
    ...(left > 0 ? [`and ${counted(left, "more cause")}`] : []),
    `${snapshotUrl}?${findings.length === 1 ? `finding=${findings[0]?.id}` : `q=${check}`}`,
  ].join("\n");
  return { text, mrkdwn: true, unfurl_links: false };
}
