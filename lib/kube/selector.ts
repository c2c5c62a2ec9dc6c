import type { Labels, LabelSelector, SelectorRequirement } from "./types";

const NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

/** Label keys come from a cluster, so "constructor" must not find the prototype's. */
export function labelValue(labels: Labels | undefined, key: string): string | undefined {
  return labels && Object.hasOwn(labels, key) ? labels[key] : undefined;
}

export function requirementsOf(selector: LabelSelector): SelectorRequirement[] {
  const exact = Object.entries(selector.matchLabels ?? {});
  return [
    ...exact.map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...(selector.matchExpressions ?? []),
  ];
}

export function meetsRequirement(requirement: SelectorRequirement, labels: Labels | undefined): boolean {
  const value = labelValue(labels, requirement.key);
  const listed = value !== undefined && (requirement.values ?? []).includes(value);
  switch (requirement.operator) {
    case "In":
      return listed;
    case "NotIn":
      return !listed;
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    default:
      return false;
  }
}

/** As apimachinery's LabelSelectorAsSelector: no selector matches nothing, an empty one everything. */
export function matchesSelector(selector: LabelSelector | undefined, labels: Labels | undefined): boolean {
  return selector !== undefined && requirementsOf(selector).every((each) => meetsRequirement(each, labels));
}

function isLabelKey(key: string): boolean {
  const slash = key.indexOf("/");
  if (slash === -1) return NAME.test(key);
  const prefixIsDomain =
    slash <= 253 &&
    key
      .slice(0, slash)
      .split(".")
      .every((part) => DNS_LABEL.test(part));
  return prefixIsDomain && NAME.test(key.slice(slash + 1));
}

/** Why Kubernetes would refuse this selector, or null if it is valid. */
export function selectorError(selector: LabelSelector): string | null {
  for (const { key, operator, values = [] } of requirementsOf(selector)) {
    const takesValues = operator === "In" || operator === "NotIn";
    if (!takesValues && operator !== "Exists" && operator !== "DoesNotExist") {
      return `"${operator}" is not a label selector operator`;
    }
    if (takesValues && values.length === 0) return `${operator} on "${key}" needs at least one value`;
    if (!takesValues && values.length > 0) return `${operator} on "${key}" takes no values`;
    if (!isLabelKey(key)) return `"${key}" is not a valid label key`;
    const malformed = values.find((value) => value !== "" && !NAME.test(value));
    if (malformed !== undefined) return `"${malformed}" is not a valid label value`;
  }
  return null;
}

function formatRequirement({ key, operator, values = [] }: SelectorRequirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  if (operator === "In" && values.length === 1) return `${key}=${values[0]}`;
  return `${key} ${operator.toLowerCase()} (${values.join(",")})`;
}

/** In the syntax of `oc get -l`. An empty selector gives an empty string. */
export function formatSelector(selector: LabelSelector): string {
  return requirementsOf(selector).map(formatRequirement).join(",");
}
