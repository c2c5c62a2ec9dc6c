const OFFSET_BASIS = 0x811c9dc5;
const PRIME = 0x01000193;
/** `PRIME` times this is 1, modulo 2^32. */
const INVERSE_PRIME = 0x359c449b;

const utf8 = new TextEncoder();
const print = (state: number): string => (state >>> 0).toString(16).padStart(8, "0");

/** 32-bit FNV-1a of the text's UTF-8 bytes. Given the hash of a prefix, it continues from there. */
export function fnv1a(text: string, prefixHash?: string): string {
  let state = prefixHash === undefined ? OFFSET_BASIS : parseInt(prefixHash, 16);
  for (const byte of utf8.encode(text)) state = Math.imul(state ^ byte, PRIME);
  return print(state);
}

/** Runs FNV-1a backwards: from the hash of prefix + suffix, the hash of the prefix alone. */
export function fnv1aWithoutSuffix(hash: string, suffix: string): string {
  let state = parseInt(hash, 16);
  for (const byte of utf8.encode(suffix).reverse()) state = Math.imul(state, INVERSE_PRIME) ^ byte;
  return print(state);
}
