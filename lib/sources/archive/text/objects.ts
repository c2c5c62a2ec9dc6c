// Takes the Kubernetes objects out of parsed documents.
import { KIND_NAMES, KINDS, type Kind, kindOf, type Objects } from "@/lib/capture/kinds";
import type { RootBuilder } from "@/lib/capture/root-builder";
import type { Document } from "./documents";

type Fields = Record<string, unknown>;

export function isMapping(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Every list has a kind, and it is written after the items. */
export function isCutList(value: unknown): boolean {
  return isMapping(value) && "apiVersion" in value && "items" in value && !("kind" in value);
}

/** What `oc get` prints for any kind of which there is none. */
export function isEmptyList(value: unknown): boolean {
  return isMapping(value) && value.kind === "List" && Array.isArray(value.items) && value.items.length === 0;
}

/** The API server answers a request that has a limit with one page, and a token for the next. */
export function isPage(value: unknown): boolean {
  return (
    isMapping(value) && "items" in value && isMapping(value.metadata) && Boolean(value.metadata.continue)
  );
}

/** Someone has cut away the first lines of an object or its last, or picked some of its fields. */
export function hasHalfTypedObject(value: unknown): boolean {
  return itemsOf(value).some(
    (item) =>
      !isTyped(item) &&
      (typeof item.apiVersion === "string" ||
        KIND_NAMES.some((kind) => kind === item.kind) ||
        (isMapping(item.metadata) && (item !== value || "uid" in item.metadata || "status" in item))),
  );
}

/** An object of a kept kind lies inside other data, such as a watch event or a task's result. */
export function hasWrappedObject(value: unknown): boolean {
  const pending: unknown[] = itemsOf(value).filter((item) => !isTyped(item));
  for (const each of pending) {
    if (isTyped(each) && each.metadata && kindOf(each.apiVersion, each.kind)) return true;
    if (typeof each === "object" && each !== null)
      for (const child of Object.values(each)) pending.push(child);
  }
  return false;
}

function isList(value: unknown): boolean {
  return Array.isArray(value) || (isMapping(value) && "items" in value);
}

/** A document, and each list inside it at any depth as one of its own. `jq -s` and scripts nest them. */
export function listsIn(document: unknown): unknown[] {
  const all = [document];
  for (const [index, value] of all.entries()) {
    const items = isMapping(value) ? value.items : value;
    if (!Array.isArray(items) || !items.some(isList)) continue;
    const own = items.filter((item) => !isList(item));
    all[index] = isMapping(value) ? { ...value, items: own } : own;
    for (const item of items) if (isList(item)) all.push(item);
  }
  return all;
}

export function itemsOf(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.filter(isMapping);
  if (!isMapping(value)) return [];
  if (!("items" in value)) return [value];
  // A list's only item may have lost its dash.
  const items = [value.items].flat().filter(isMapping);
  // The API server leaves `kind` off the items of a NodeList.
  const kind = itemKindOf(value);
  return kind
    ? items.map((item) => (isTyped(item) ? item : { apiVersion: value.apiVersion, kind, ...item }))
    : items;
}

function itemKindOf(value: Fields): string | undefined {
  return typeof value.kind === "string" ? /^(.+)List$/.exec(value.kind)?.[1] : undefined;
}

function isTyped(value: unknown): value is Fields & { apiVersion: string; kind: string } {
  return isMapping(value) && typeof value.apiVersion === "string" && typeof value.kind === "string";
}

/** The kinds of which no object was kept. Of ConfigMaps and Secrets, only a few ever are. */
export function unusedKindsIn(items: Fields[], kept: Partial<Objects>): string[] {
  const unused = items.filter(isTyped).filter(({ apiVersion, kind }) => {
    const known = kindOf(apiVersion, kind);
    return known ? KINDS[known].keeps && !kept[known] : kind !== "Event";
  });
  // Anything but a plain word could be a secret, and the warning is stored.
  return [...new Set(unused.map(({ kind }) => (/^\w{1,63}$/.test(kind) ? kind : "a misspelt kind")))];
}

/** Adds a document's objects, and says whether it is Kubernetes at all. `expected` is the kind that its path implies. */
export function addObjects(
  builder: RootBuilder,
  document: Document,
  source: string,
  expected?: Kind,
): boolean {
  const { value } = document;
  const isRecovered = document.isRecovered || isCutList(value);
  const isIncomplete = isRecovered || isPage(value) || (!expected && hasHalfTypedObject(value));
  const items = itemsOf(value);
  if (isMapping(value) && "items" in value) {
    const listed =
      (isTyped(value) ? kindOf(value.apiVersion, itemKindOf(value) ?? "") : undefined) ?? expected;
    if (listed) builder.cover(listed, isIncomplete ? "unreadable" : "read");
  }
  for (const item of items) {
    const kind = isTyped(item) ? kindOf(item.apiVersion, item.kind) : isMapping(item.metadata) && expected;
    if (!kind) continue;
    builder.add(
      kind,
      isRecovered && item === items.at(-1) ? { ...item, partial: "recovered" } : item,
      source,
    );
    if (isIncomplete) builder.cover(kind, "unreadable");
  }
  return isTyped(value) || items.some(isTyped);
}
