/** Prints one figure. A figure past its limit makes the run fail. */
export function report(what: string, value: number, limit?: number, detail = ""): void {
  const verdict = limit === undefined ? "" : `${value <= limit ? "within" : "MISSES"} ${limit}`;
  console.log(`${what.padEnd(44)} ${value.toFixed(2).padStart(7)}  ${verdict.padEnd(11)} ${detail}`);
  if (limit !== undefined && !(value <= limit)) process.exitCode = 1;
}

export function ratio(what: string, time: number, baseline: number, limit?: number, unit = "s"): void {
  report(what, time / baseline, limit, `${time.toFixed(2)} ${unit} / ${baseline.toFixed(2)} ${unit}`);
}
