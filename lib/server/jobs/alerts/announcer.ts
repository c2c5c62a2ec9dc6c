import { setTimeout } from "node:timers/promises";
import { groupBy } from "@/lib/cluster/group-by";
import { findingsToAnnounce, forgetCleared } from "@/lib/history/announcements";
import * as store from "@/lib/store/announcements";
import { annotateSnapshot } from "@/lib/store/snapshots";
import { fromNow } from "../pulls/timetable";
import type { Services } from "@/lib/server/services";
import { type Announcement, slackMessage } from "./message";

const ATTEMPTS = 3;
const TIMEOUT_MS = 10_000;
const LONGEST_WAIT_MS = 60_000;
// Outlasts every attempt and wait.
const CLAIM_MS = 5 * 60_000;

/** Tells the webhook of each pull's new critical findings, one message at a time. */
export class Announcer {
  #queue = Promise.resolve();
  readonly #stopping = new AbortController();

  constructor(readonly services: Services) {
    const { settings, pulls, log } = services;
    const url = settings.slackWebhookUrl;
    if (!url) return;
    pulls.on("finished", ({ source, snapshotId }) => {
      if (snapshotId === null) return;
      this.#queue = this.#queue
        .then(() => this.#announcePull(url, source, snapshotId))
        .catch((err: unknown) => log.error({ source, err }, "announcing failed"));
    });
  }

  /** Lets the message under way finish, so that it is not sent again. The others go with their source's next pull. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#queue;
  }

  async #announcePull(url: string, source: string, snapshotId: string): Promise<void> {
    const { db, settings } = this.services;
    const { signal } = this.#stopping;
    const clusters = signal.aborted ? [] : await store.pulledClusters(db, snapshotId);
    await forgetCleared(db, clusters);
    const critical = await findingsToAnnounce(db, clusters);
    for (const [check, ofCheck] of groupBy(critical, (finding) => finding.check)) {
      const findings = signal.aborted ? [] : await store.claimAnnouncements(db, ofCheck, fromNow(CLAIM_MS));
      if (findings.length === 0) continue;
      const sent = await this.#send(url, {
        source,
        check,
        findings,
        snapshotUrl: `${settings.publicUrl}/s/${snapshotId}`,
      });
      await store.settleAnnouncements(db, findings, sent);
      // A pull expires, and the link in the channel must not.
      if (sent) await annotateSnapshot(db, snapshotId, { pinned: true });
    }
  }

  async #send(url: string, announcement: Announcement): Promise<boolean> {
    const { log } = this.services;
    const about = {
      source: announcement.source,
      check: announcement.check,
      findings: announcement.findings.length,
    };
    try {
      await post(url, slackMessage(announcement), this.#stopping.signal);
      log.info(about, "announced");
      return true;
    } catch (error) {
      log.warn({ ...about, err: error }, "the webhook failed");
      return false;
    }
  }
}

/** Slack takes about one message a second, and answers a burst with 429 and a time to wait. */
async function post(url: string, message: object, stopping: AbortSignal): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { ok, status, headers, body } = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(message),
      // A redirect would turn the POST into a GET, and its 200 would pass for a delivery.
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await body?.cancel();
    if (ok) return;
    if (status !== 429 || attempt === ATTEMPTS) throw new Error(`It answered with status ${status}.`);
    const wait = Math.min(1000 * (Number(headers.get("retry-after")) || 1), LONGEST_WAIT_MS);
    await setTimeout(wait, undefined, { signal: stopping });
  }
}
