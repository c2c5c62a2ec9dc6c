import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

/** Runs the stand-in as its own process, so that its time and memory are not the caller's. It ends with the caller. */
export async function startStandIn({
  kubeconfig,
  clusters,
  hosted = 100,
}: {
  kubeconfig: string;
  clusters: number;
  hosted?: number;
}) {
  const args = ["--kubeconfig", kubeconfig, "--clusters", String(clusters), "--hosted", String(hosted)];
  const child = fork(fileURLToPath(new URL("main.ts", import.meta.url)), args, {
    cwd: fileURLToPath(new URL("../..", import.meta.url)),
    execArgv: ["--import", "tsx"],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const [message] = await Promise.race([once(child, "message"), exited]);
  if (message !== "ready") throw new Error("The stand-in API server did not start.");
  return {
    pid: child.pid,
    /** Moves the fields that never rest. With `change`, 1% of the hosted clusters also get another release. */
    async moveOn({ change = false } = {}) {
      child.send({ change });
      await once(child, "message");
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
