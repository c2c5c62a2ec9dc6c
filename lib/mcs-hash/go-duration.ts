const SECOND = 1_000_000_000n;
const UNITS = new Map([
  ["ns", 1n],
  ["us", 1_000n],
  ["\u00b5s", 1_000n],
  ["\u03bcs", 1_000n],
  ["ms", 1_000_000n],
  ["s", SECOND],
  ["m", 60n * SECOND],
  ["h", 3600n * SECOND],
]);
const LIMIT = 1n << 63n;

/** Go keeps as many digits as fit in 63 bits, then scales them in floating point. */
function fractionOf(digits: string, unit: bigint): bigint {
  let [kept, scale] = [0n, 1];
  for (const digit of digits) {
    const next = kept * 10n + BigInt(digit);
    if (next > LIMIT) break;
    [kept, scale] = [next, scale * 10];
  }
  return BigInt(Math.trunc(Number(kept) * (Number(unit) / scale)));
}

/** Nanoseconds as Go's time.ParseDuration reads them, or null where it fails. */
export function parseDuration(text: string): bigint | null {
  const negative = text.startsWith("-");
  const unsigned = text.replace(/^[+-]/, "");
  if (unsigned === "0") return 0n;
  if (unsigned === "") return null;
  let total = 0n;
  for (const [term, whole = "", fraction = "", name = ""] of unsigned.matchAll(
    /(\d*)(?:\.(\d*))?([^\d.]*)/g,
  )) {
    if (term === "") break;
    const unit = UNITS.get(name);
    if (unit === undefined || whole + fraction === "") return null;
    total += BigInt(whole) * unit + fractionOf(fraction, unit);
  }
  if (total > (negative ? LIMIT : LIMIT - 1n)) return null;
  return negative ? -total : total;
}

function decimal(value: bigint, unit: bigint): string {
  const fraction = String(unit + (value % unit))
    .slice(1)
    .replace(/0+$/, "");
  return fraction ? `${value / unit}.${fraction}` : String(value / unit);
}

/** Prints nanoseconds as Go's Duration.String does. */
export function formatDuration(nanoseconds: bigint): string {
  if (nanoseconds < 0n) return `-${formatDuration(-nanoseconds)}`;
  if (nanoseconds === 0n) return "0s";
  if (nanoseconds < 1_000n) return `${nanoseconds}ns`;
  if (nanoseconds < 1_000_000n) return `${decimal(nanoseconds, 1_000n)}\u00b5s`;
  if (nanoseconds < SECOND) return `${decimal(nanoseconds, 1_000_000n)}ms`;
  const minutes = nanoseconds / (60n * SECOND);
  const seconds = `${decimal(nanoseconds % (60n * SECOND), SECOND)}s`;
  if (minutes === 0n) return seconds;
  return `${minutes >= 60n ? `${minutes / 60n}h` : ""}${minutes % 60n}m${seconds}`;
}
