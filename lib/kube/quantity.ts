const SUFFIXES = new Map([
  ["", 1],
  ["n", 1e-9],
  ["u", 1e-6],
  ["m", 1e-3],
  ...["k", "M", "G", "T", "P", "E"].map((suffix, index) => [suffix, 1000 ** (index + 1)] as const),
  ...["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].map((suffix, index) => [suffix, 1024 ** (index + 1)] as const),
]);

/** A resource quantity such as "500m" or "16Gi", in cores or bytes. Null if it is not one. */
export function parseQuantity(quantity: string | number | undefined): number | null {
  if (typeof quantity === "number") return quantity;
  const [, number, suffix = ""] =
    /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)([A-Za-z]*)$/.exec(quantity ?? "") ?? [];
  const value = Number(number) * (SUFFIXES.get(suffix) ?? NaN);
  return Number.isFinite(value) ? value : null;
}
