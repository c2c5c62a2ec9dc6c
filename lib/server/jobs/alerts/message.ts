import { counted } from "@/lib/cluster/wording";
import { inertInSlack } from "@/lib/report/inert";
import type { CriticalFinding } from "@/lib/store/announcements";

const MOST_FINDINGS = 5;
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

/** The body for a Slack incoming webhook. It stays short, however many findings there are. */
export function slackMessage({ source, check, findings, snapshotUrl }: Announcement): object {
  const clusters = new Set(findings.map(({ clusterKey }) => clusterKey)).size;
  const left = findings.length - MOST_FINDINGS;
  const text = [
    `Skewscope: ${counted(findings.length, "new critical finding")} of ${check} in ${counted(clusters, "cluster")}, from ${slackText(source)}`,
    ...findings
      .slice(0, MOST_FINDINGS)
      .map(({ clusterName, summary }) => `• ${slackText(`${clusterName}: ${summary}`)}`),
    ...(left > 0 ? [`and ${counted(left, "more", "more")}`] : []),
    `${snapshotUrl}?${findings.length === 1 ? `finding=${findings[0]?.id}` : `q=${check}`}`,
  ].join("\n");
  return { text, mrkdwn: true, unfurl_links: false };
}
