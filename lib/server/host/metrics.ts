import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { groupBy } from "@/lib/cluster/group-by";
import { supportDates, supportOf } from "@/lib/release/support";
import { minorOf, parseVersion } from "@/lib/release/version";
import { URGENCIES } from "@/lib/report/fleet";
import { printable } from "@/lib/report/render-text";
import { VERSION } from "@/lib/report/version";
import { countUnsent } from "@/lib/store/announcements";
import { countClusters, countOpenFindings, countVersions } from "@/lib/store/fleet/counts";
import { listSources } from "@/lib/store/sources";
import type { Services } from "../services";

type Sample = [labels: Record<string, string>, value: number];

const kindOf = (live: 0 | 1): string => (live ? "live" : "upload");

/** The format escapes only a newline. Any other control character would reach a terminal, or a notification. */
function plain(labels: Sample[0]): Sample[0] {
  return Object.fromEntries(
    Object.entries(labels).map(([name, value]) => [name, printable(value).replaceAll("\n", " ")]),
  );
}

let processRegistry: Registry | undefined;

/** Started by the first scrape, since it keeps timers running. */
function processMetrics(): Registry {
  if (!processRegistry) collectDefaultMetrics({ register: (processRegistry = new Registry()) });
  return processRegistry;
}

/** Read from the store at each scrape, so every replica gives the same figures. */
export async function metrics({ db, settings }: Services, origin: string): Promise<Response> {
  const registry = Registry.merge([processMetrics()]);
  function gauge(name: string, help: string, samples: Sample[]): void {
    if (!samples[0]) return;
    const metric = new Gauge({
      name: `skewscope_${name}`,
      help,
      labelNames: Object.keys(samples[0][0]),
      registers: [registry],
    });
    // Two names that differ only in a control character add up.
    for (const [labels, value] of samples) metric.inc(plain(labels), value);
  }

  gauge("info", "Always 1. Rules join on it to link back.", [[{ version: VERSION, public_url: origin }, 1]]);
  const open = await countOpenFindings(db);
  // Gauges of their own, since another label would split the series that rules already read.
  const findings = (which: "count" | "acknowledged" | "unchecked"): Sample[] =>
    open
      .filter((row) => row[which] > 0)
      .map(({ check, severity, cluster, cluster_key, live, ...counts }) => [
        { check, severity, cluster, cluster_key, kind: kindOf(live) },
        counts[which],
      ]);
  gauge("open_findings", "Findings in each cluster's latest state.", findings("count"));
  gauge(
    "acknowledged_findings",
    "Those of the open findings that are acknowledged.",
    findings("acknowledged"),
  );
  gauge(
    "unchecked_findings",
    "Those of the open findings that the last pull could not look for.",
    findings("unchecked"),
  );
  gauge(
    "clusters",
    "Clusters by their worst finding, or else by whether every check could tell.",
    (await countClusters(db)).map(({ urgency, live, count }) => [
      { state: String(URGENCIES[urgency]), kind: kindOf(live) },
      count,
    ]),
  );

  const minors = groupBy(await countVersions(db), ({ version }) =>
    version && parseVersion(version) ? minorOf(version) : "unknown",
  );
  const now = new Date().toISOString();
  gauge(
    "clusters_by_support",
    "Clusters by their control plane's minor, and its phase of support today.",
    [...minors].flatMap(([minor, rows]) =>
      [...groupBy(rows, ({ live }) => kindOf(live))].map(([kind, same]): Sample => [
        { minor, support: supportOf(minor, now).phase, kind },
        same.reduce((sum, { count }) => sum + count, 0),
      ]),
    ),
  );
  gauge(
    "support_end_timestamp_seconds",
    "When a phase of support ends, for each minor in the fleet.",
    [...minors.keys()].flatMap((minor) =>
      supportDates(minor).map(({ phase, until }): Sample => [
        { minor, phase },
        Date.parse(`${until}T24:00Z`) / 1000,
      ]),
    ),
  );

  const sources = (await listSources(db)).filter(({ configured }) => configured);
  gauge(
    "snapshot_age_seconds",
    "Time since a source's last good pull. Absent until it has had one.",
    sources.flatMap(({ name, lastSuccess }): Sample[] =>
      lastSuccess ? [[{ source: name }, (Date.now() - Date.parse(lastSuccess.capturedAt)) / 1000]] : [],
    ),
  );
  gauge(
    "pull_failures",
    "A source's failed pulls since its last good one.",
    sources.map(({ name, failures }) => [{ source: name }, failures]),
  );
  gauge(
    "pull_overdue",
    "1 if a source's last good pull is much older than the schedule allows.",
    sources.map(({ name, overdue }) => [{ source: name }, Number(overdue)]),
  );
  // Zero without a webhook: announcements left from an earlier one are never sent, and must not alert for ever.
  gauge("unsent_announcements", "Critical findings that the webhook did not take.", [
    [{}, settings.slackWebhookUrl ? await countUnsent(db) : 0],
  ]);

  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
}
