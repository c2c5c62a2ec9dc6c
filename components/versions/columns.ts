import { compareNaturally } from "@/lib/release/version";
import { type MatrixRow, ROW_STATES } from "@/lib/versions/matrix/model";

type Order = (a: MatrixRow, b: MatrixRow) => number;

const byName: Order = (a, b) =>
  Number(a.kind === "Nodes") - Number(b.kind === "Nodes") || compareNaturally(a.name, b.name);
const byState: Order = (a, b) => ROW_STATES.indexOf(a.states[0]) - ROW_STATES.indexOf(b.states[0]);

export interface Column {
  key: string;
  label: string;
  /** Orders one cluster's rows. The server sorts by a version, across all clusters. */
  order?: Order;
}

export const COLUMNS: Column[] = [
  { key: "pool", label: "Pool", order: byName },
  { key: "state", label: "State", order: byState },
  { key: "nodes", label: "Nodes", order: (a, b) => (a.nodeCount ?? 0) - (b.nodeCount ?? 0) },
  { key: "control-plane", label: "Control plane" },
  { key: "requested", label: "Requested" },
  { key: "reported", label: "Reported" },
  { key: "build", label: "RHCOS" },
  { key: "kernel", label: "Kernel" },
  { key: "kubelet", label: "Kubelet" },
  { key: "runtime", label: "Runtime" },
];

export const DEFAULT_SORT = "state";

/** `sort` is a column's key, with a dash before it for descending order. */
export function sorted<Row extends MatrixRow>(rows: Row[], sort: string): Row[] {
  const order = COLUMNS.find(({ key }) => key === sort.replace(/^-/, ""))?.order ?? byState;
  const direction = sort.startsWith("-") ? -1 : 1;
  return rows.toSorted((a, b) => direction * order(a, b) || byName(a, b));
}
