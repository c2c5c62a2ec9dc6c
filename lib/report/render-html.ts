// The `html` tag escapes every value, and the page's own policy allows no script and no request.
import { type Command, type Finding, qualifiedName } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { counted, listed, utc } from "@/lib/cluster/wording";
import { describeAcknowledged, groupAcknowledged, splitAcknowledged } from "./acknowledgements";
import { type Html, html } from "./html";
import type { Report, ReportCluster } from "./report";
import { type Row, rowsOf, toldAs } from "./stories";
import {
  atFault,
  capturedLabel,
  groupUnknowns,
  isTruncated,
  labellerOf,
  placeOf,
  tagsOf,
  TRUNCATED,
  verdictOf,
  WHERE_TO_RUN,
} from "./verdict";

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#dde1e7, #2b333e); --muted: light-dark(#566070, #9ba6b5);
  --sunken: light-dark(#f0f2f5, #1d232c); --critical: light-dark(#b91c28, #ff8f8f);
  --warning: light-dark(#8a5200, #f0bb5c); --info: light-dark(#2954c9, #86adff) }
html { background: light-dark(#fff, #0e1116); color: light-dark(#181d26, #e6eaf0) }
body { font: 14px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1, h3, p { margin: .4rem 0 } h2 { margin-top: 2rem }
article { border: 1px solid var(--line); border-radius: 8px; padding: .6rem 1rem; margin: 1rem 0; break-inside: avoid }
table { border-collapse: collapse; width: 100%; margin: .6rem 0 }
th, td { border-top: 1px solid var(--line); padding: .3rem .8rem .3rem 0; text-align: left; vertical-align: top }
th, small { color: var(--muted); font-weight: normal } th[scope=row] { width: 28% } summary { cursor: pointer; margin: .4rem 0 }
.wide { overflow-x: auto } .wide th, .wide code { white-space: nowrap } details details { margin-left: 1rem }
@media (max-width: 40rem) { h1 { font-size: 1.3rem } th[scope=row], th[scope=row] + td { display: block; width: auto } th[scope=row] + td { border: 0; padding-top: 0 } }
code, pre { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap }
pre { background: var(--sunken); border-radius: 6px; padding: .5rem .7rem; margin: .4rem 0 }
.critical { color: var(--critical) } .warning { color: var(--warning) } .info { color: var(--info) } .note { white-space: pre-line }`;

function prose(text: string): (Html | string)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 0 ? part : html`<code>${part}</code>`));
}

function command(text: string, on: Command["on"] | undefined): Html {
  return html`<pre>${on ? `# ${WHERE_TO_RUN[on]}\n${text}` : text}</pre>`;
}

function proofOf(finding: Finding): Html {
  const evidence = finding.evidence.map(
    ({ label, value, source }) =>
      html`<tr>
        <th scope="row">${label}</th>
        <td><code>${value}</code><br /><small>from ${source}</small></td>
      </tr>`,
  );
  return html`<p><strong>What to do:</strong> ${prose(finding.remedy)}</p>
    <p><strong>At fault:</strong> ${atFault(finding)}</p>
    <table>
      ${evidence}
    </table>
    ${finding.commands.map(({ text, on }) => command(text, on))}`;
}

/** Keeps the page short with no script. The browser's search still finds what is inside. */
function fold(summary: Html | string, parts: Html[]): Html[] {
  return parts.length > 0
    ? [
        html`<details>
          <summary>${summary}</summary>
          ${parts}
        </details>`,
      ]
    : [];
}

function foldedAfter(shown: number, parts: Html[]): Html[] {
  return [...parts.slice(0, shown), ...fold(`${parts.length - shown} more`, parts.slice(shown))];
}

function findingArticle(row: Row, label: (key: string) => string, isFleet: boolean): Html {
  const { finding, alike, clusters } = row;
  const severity = ({ severity }: Finding): Html => html`<strong class="${severity}">${severity}</strong>`;
  const others = alike
    .slice(1)
    .flatMap((each) =>
      fold(
        html`${severity(each)} · ${label(each.cluster)} · <small>${each.confidence}</small> · ${each.summary}`,
        [proofOf(each)],
      ),
    );
  const where = listed(clusters.filter((key) => key !== finding.cluster).map(label), 5);
  return html`<article>
    <p>${severity(finding)} · ${placeOf(row, label)} · <small>${tagsOf(finding)}</small></p>
    <h3>${toldAs(row)}</h3>
    ${isFleet ? fold("What to do, and the proof", [proofOf(finding)]) : proofOf(finding)}
    ${fold(`The same cause in ${where}`, others)}
  </article>`;
}

/** It scrolls sideways on a phone, since a version that is broken over lines cannot be read. */
function wideTable(columns: string[], rows: (string | number | null)[][]): Html {
  return html`<div class="wide" tabindex="0">
    <table>
      <tr>
        ${columns.map((column) => html`<th scope="col">${column}</th>`)}
      </tr>
      ${rows.map(
        (cells) =>
          html`<tr>
            ${cells.map((cell) => html`<td><code>${cell ?? "unknown"}</code></td>`)}
          </tr>`,
      )}
    </table>
  </div>`;
}

function clusterArticle(cluster: ReportCluster): Html {
  const reported = new Map(cluster.pools.map((pool) => [pool.name, pool.version]));
  const alike = groupBy(cluster.nodes, ({ pool, osImage, kernel, kubelet, runtime }) =>
    JSON.stringify([pool, reported.get(pool ?? ""), osImage, kernel, kubelet, runtime]),
  );
  const rows = [...alike].map(([key, nodes]) => [...(JSON.parse(key) as (string | null)[]), nodes.length]);
  const columns = ["Pool", "Reported", "OS", "Kernel", "Kubelet", "Runtime", "Nodes"];
  const facts = [
    cluster.role,
    cluster.version,
    cluster.clusterId,
    cluster.capturedAt && utc(cluster.capturedAt),
  ];
  return html`<article>
    <h3>${qualifiedName(cluster)} <small>${facts.filter(Boolean).join(" · ")}</small></h3>
    ${rows.length > 0 ? wideTable(columns, rows) : html`<p>No nodes were collected.</p>`}
    <p><small>Passed: ${cluster.passed.join(", ") || "no check"}</small></p>
  </article>`;
}

const MOST_SHOWN = 10;

/** Of many clusters, the builds that their nodes run come first, and each cluster is behind a fold. */
function whatNodesRun({ clusters }: Report): Html[] {
  const articles = clusters.map(clusterArticle);
  if (clusters.length <= MOST_SHOWN) return articles;
  const builds = groupBy(
    clusters.flatMap(({ key, nodes }) => nodes.map((node) => ({ key, node }))),
    ({ node }) => JSON.stringify([node.osImage, node.kernel, node.kubelet, node.runtime]),
  );
  const rows = [...builds]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([build, nodes]) => [
      ...(JSON.parse(build) as (string | null)[]),
      nodes.length,
      new Set(nodes.map(({ key }) => key)).size,
    ]);
  return [
    ...(rows.length > 0
      ? [wideTable(["OS", "Kernel", "Kubelet", "Runtime", "Nodes", "Clusters"], rows)]
      : []),
    ...fold(`Each of ${counted(clusters.length, "cluster")}`, articles),
  ];
}

/** One file that opens with no network, for a support case or a postmortem. */
export function renderHtml(
  report: Report,
  { title, note }: { title?: string | null; note?: string | null } = {},
): string {
  const label = labellerOf(report);
  const heading = title ?? listed(report.clusters.map((cluster) => cluster.name));
  const section = (name: string, parts: Html[]): Html | null =>
    parts.length > 0
      ? html`<h2>${name}</h2>
          ${parts}`
      : null;
  const gaps = groupUnknowns(report.unknowns).map(
    (gap) =>
      html`<p>
          ${prose(gap.missing)}<br /><small
            >${gap.checks.join(", ")} on ${listed(gap.clusters.map(label))}</small
          >
        </p>
        ${command(gap.howToCollect, gap.on)}`,
  );
  const known = groupAcknowledged(report.findings).map(
    ({ finding, acknowledged, clusters }) =>
      html`<article>
        <p>
          ${finding.severity} · ${listed(clusters.map(label), Infinity)} · <small>${tagsOf(finding)}</small>
        </p>
        <h3>${finding.summary}</h3>
        <p class="note">${describeAcknowledged(acknowledged)}</p>
        ${fold("Proof", [proofOf(finding)])}
      </article>`,
  );
  const { skewscope, catalogue, builds } = report.analysedWith;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>${heading} · Skewscope report</title>
        ${{ markup: `<style>${STYLE}</style>` }}
      </head>
      <body>
        <main>
          <p>${heading} · ${capturedLabel(report)}</p>
          <h1>${verdictOf(report)}</h1>
          ${note ? html`<p class="note">${note}</p>` : null}
          ${isTruncated(report) ? html`<p><strong class="critical">${TRUNCATED}</strong></p>` : null}
          ${section(
            "Findings",
            rowsOf(splitAcknowledged(report.findings).open).map((row) =>
              findingArticle(row, label, report.clusters.length > MOST_SHOWN),
            ),
          )}
          ${section("Acknowledged", known)} ${section("Could not be checked", foldedAfter(MOST_SHOWN, gaps))}
          ${section(
            "Could not be read",
            foldedAfter(
              MOST_SHOWN,
              report.warnings.map(({ path, message }) => html`<p><code>${path}</code>: ${message}</p>`),
            ),
          )}
          ${section("What the nodes run", whatNodesRun(report))}
          <p>
            <small>Skewscope ${skewscope}, release catalogue ${catalogue}, operator builds ${builds}</small>
          </p>
        </main>
      </body>
    </html>`.markup;
}
