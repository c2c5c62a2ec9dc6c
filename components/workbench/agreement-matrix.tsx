import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { tagRange } from "@/lib/hashes/describe";
import type { Prediction } from "@/lib/hashes/recompute";
import type { Comparison } from "@/lib/hashes/workbench";
import type { Build } from "@/lib/mcs-hash/builds";

export const operatorLabel = (build: Build): string => tagRange(build) || build.id;
export const pairOf = ({ operator, controlPlane }: Prediction): string =>
  `${operator.build.id} ${controlPlane.build.id}`;

interface Props {
  comparison: Comparison;
  selected: Prediction | undefined;
  onSelect: (pair: string) => void;
}

function MatrixCell({
  prediction,
  selected,
  onSelect,
}: Omit<Props, "comparison"> & { prediction: Prediction }): ReactNode {
  const { operator, controlPlane, agrees } = prediction;
  if (agrees === null) return <td className="text-center text-muted">–</td>;
  const label = `${operatorLabel(operator.build)} and ${controlPlane.build.id} ${agrees ? "agree" : "differ"}`;
  const Icon = agrees ? Check : X;
  return (
    <td className="p-px">
      <button
        type="button"
        title={label}
        aria-label={label}
        aria-pressed={prediction === selected}
        onClick={() => onSelect(pairOf(prediction))}
        className={`flex h-6 w-full min-w-6 items-center justify-center rounded aria-pressed:ring-2 aria-pressed:ring-ink aria-pressed:ring-inset ${agrees ? "bg-ok-soft text-ok" : "bg-critical text-on-accent"}`}
      >
        <Icon aria-hidden className="size-3.5" />
      </button>
    </td>
  );
}

export function AgreementMatrix({ comparison, ...selection }: Props): ReactNode {
  return (
    <div className="panel overflow-x-auto p-2">
      <table className="w-full text-xs">
        <thead>
          <tr className="align-bottom text-muted">
            <th className="px-1 text-left font-medium">HyperShift Operator</th>
            <th className="px-1 text-left font-medium">Its hash</th>
            {comparison.controlPlanes.map((build) => (
              <th key={build.id} title={`Build ${build.id}`} className="font-mono font-normal">
                <span className="rotate-180 py-1 whitespace-nowrap [writing-mode:vertical-rl]">
                  {controlPlaneLabel(build)}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {comparison.operators.map((build, index) => (
            <tr key={build.id}>
              <th
                scope="row"
                title={`Build ${build.id}`}
                className="px-1 text-left font-mono font-normal whitespace-nowrap"
              >
                {operatorLabel(build)}
              </th>
              <td className="px-1 font-mono text-muted">
                {comparison.rows[index]?.[0]?.operator.hash ?? "–"}
              </td>
              {comparison.rows[index]?.map((prediction) => (
                <MatrixCell key={pairOf(prediction)} prediction={prediction} {...selection} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Several builds share a minor, so the id tells them apart where it says more than the minors do. */
export function controlPlaneLabel({ id, releases }: Build): string {
  const minors = releases.length > 1 ? `${releases[0]}–${releases.at(-1)}` : releases[0];
  if (!minors) return id;
  if (!id.startsWith("ocp-")) return `${minors} ${id}`;
  return [minors, id.split("-")[2]].filter(Boolean).join(" ");
}
