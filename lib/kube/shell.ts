function quote(word: string): string {
  // No object's name starts with a dash, and `oc` would take one that does for a flag, quoted or not.
  const operand = word.startsWith("-") ? ` ${word}` : word;
  return /^[\w@%+:,./][\w@%+=:,./-]*$/.test(operand) ? operand : `'${operand.replaceAll("'", `'\\''`)}'`;
}

/** A command for the reader to paste. Each interpolated value stays one word; a list becomes several. */
export function shell(literals: TemplateStringsArray, ...values: (string | string[])[]): string {
  return String.raw({ raw: literals }, ...values.map((value) => [value].flat().map(quote).join(" ")));
}
