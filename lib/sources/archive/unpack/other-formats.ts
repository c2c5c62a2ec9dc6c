// Archives that Skewscope cannot open, and how to unpack each.
import { nameOf } from "../layout";

/** How each begins, with every byte as one character. */
const FORMATS: [magic: string, name: string, command: (file: string) => string][] = [
  ["(\xb5/\xfd", "zstd", (file) => `zstd -dc ${file} > unpacked`],
  ["P*M\x18", "zstd", (file) => `zstd -dc ${file} > unpacked`],
  ["BZh", "bzip2", (file) => `bzip2 -dc ${file} > unpacked`],
  ['\x04"M\x18', "lz4", (file) => `lz4 -dc ${file} > unpacked`],
  ["7z\xbc\xaf'\x1c", "7z", (file) => `7z x ${file}`],
  ["Rar!\x1a\x07", "rar", (file) => `unrar x ${file}`],
];

/** As `split` and 7-Zip name the parts: `mg.tar.gz.aa`, `mg.tgz.part-01`, `mg.zip.001`, `mg-part-ab` or `xaa`. */
const PART =
  /^(.*\.(?:tar\.\w{2,3}|t[gx]z|zip|7z|tar(?!\.(?:[gx]z|zst|bz|lz)))[._-]?(?:part[._-]?)?|.*[._-]part[._-]?|x)(?:[a-d][a-z]|aa[a-z]|\d{2,4})$/;
const ZIP_PART = /^(.*)\.z\d\d$/;

/** A name from an archive could be anything, and the command is for copying into a shell. */
function plain(name: string): string {
  return /^\w[\w.+-]{0,120}$/.test(name) ? name : "FILE";
}

function joinZipAdvice(path: string): string {
  const zip = plain(nameOf(path).replace(ZIP_PART, "$1.zip"));
  return `it seems to be one part of a split zip. Join the parts with \`zip -s 0 ${zip} --out whole.zip\`, or unpack it with \`7z x ${zip}\``;
}

/** For a file that is named like one part of a split archive. */
export function joinAdvice(path: string): string | undefined {
  if (ZIP_PART.test(nameOf(path))) return joinZipAdvice(path);
  const stem = PART.exec(nameOf(path))?.[1];
  if (stem === undefined) return undefined;
  const parts = stem === "x" ? "x??" : `${plain(stem)}?*`;
  return `it is named like one part of a split archive. Join the parts with \`cat ${parts} > whole\` and give that, or unpack it`;
}

/** Why a file that is no text cannot be read, if its first bytes or its name tell. */
export function unpackAdvice(head: Uint8Array, path: string): string | undefined {
  const start = String.fromCharCode(...head.subarray(0, 8));
  if (start.startsWith("PK\x07\x08")) return joinZipAdvice(path);
  const [, name, command] = FORMATS.find(([magic]) => start.startsWith(magic)) ?? [];
  const advice = joinAdvice(path);
  if (advice) return advice;
  // The last part of a split zip has the usual name, and begins in the middle of a file.
  if (!command) return path.endsWith(".zip") ? joinZipAdvice(path) : undefined;
  return `it is packed with ${name}. Unpack it with \`${command(plain(nameOf(path)))}\`, and give the result`;
}

export function unxzAdvice(path: string): string {
  return `it is xz with a SHA-256 check or an extra filter, which Skewscope cannot open. Unpack it with \`xz -dc ${plain(nameOf(path))} > unpacked\`, and give the result`;
}
