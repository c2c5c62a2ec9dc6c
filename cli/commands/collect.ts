import { writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { Command } from "commander";
import { captureOf } from "@/lib/capture/capture";
import { listed } from "@/lib/cluster/wording";
import { printable } from "@/lib/report/render-text";
import { type LiveOptions, pullAll, withLiveOptions } from "../live";

function defaultFile(): string {
  return `skewscope-capture-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}.json.gz`;
}

export const collect = withLiveOptions(new Command("collect"))
  .summary("write a small capture of live clusters, to upload elsewhere")
  .description(
    "Pull live clusters into one capture file, which `check` and the dashboard read. It has the HyperShift and NUMA objects that a default must-gather lacks, and no secret. Without --kubeconfig it pulls the cluster that `oc` is logged in to.",
  )
  .option("-o, --output <file>", "where to write it; - is standard output")
  .addHelpText(
    "after",
    `
Examples:
  skewscope collect
  skewscope collect --kubeconfig management.yaml --kubeconfig guest.yaml -o case.json.gz

Exit status:
  0  every cluster was pulled
  2  bad usage, or a cluster or one of its kinds failed; the file holds the rest`,
  )
  .action(async ({ output = defaultFile(), ...options }: LiveOptions & { output?: string }) => {
    const { captures, complete } = await pullAll(options);
    const roots = captures.flatMap((capture) => capture.roots);
    const name = listed(roots.map((root) => root.path));
    const warnings = captures.flatMap((capture) => capture.warnings);
    const bytes = gzipSync(JSON.stringify(captureOf(name, roots, warnings)));

    for (const { path, message } of captures
      .filter((each) => each.roots.length > 0)
      .flatMap((each) => each.warnings))
      console.error(printable(`warning: ${path}: ${message}`));
    if (output === "-") process.stdout.write(bytes);
    else {
      await writeFile(output, bytes, { mode: 0o600 });
      console.error(printable(`Wrote ${name} to ${output} (${Math.ceil(bytes.length / 1024)} KiB).`));
    }
    process.exitCode = complete ? 0 : 2;
  });
