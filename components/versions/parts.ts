export interface Part {
  text: string;
  differs: boolean;
}

const SEPARATOR = /([.\-+…]|\s)/;

/** Splits a version where it differs from another, number by number. The dots between equal numbers stay plain. */
function partsOf(text: string, against: string): Part[] {
  const others = against.split(SEPARATOR);
  return text
    .split(SEPARATOR)
    .map((token, index) => ({ text: token, differs: token !== others[index] && !SEPARATOR.test(token) }))
    .filter((part) => part.text !== "");
}

/** Leaves out the boilerplate of a nightly's name, and of a package's release. */
function shortened(version: string): string {
  return version
    .replace(/-0\.[a-z].*?\d{4}-(\d\d-\d\d)-\d{6}.*/, "…$1")
    .replace(/\.(rhaos\d|p\d\.g).*/, "")
    .replace("://", " ");
}

/** The parts of a version in its short form, unless that would hide how it differs. */
export function shortPartsOf(text: string, against: string = text): Part[] {
  const [short, other] = [shortened(text), shortened(against)];
  return short === other && text !== against ? partsOf(text, against) : partsOf(short, other);
}
