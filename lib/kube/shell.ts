function quote(word: string): string {
  // No object's name starts with a dash, and `oc` would take one that does for a flag, quoted or not.
  const spaced = word.startsWith("-") ? ` ${word}` : word;
  // Nor does one hold a control character, which a terminal obeys when the command is pasted, quoted or not.
  const operand = spaced.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
  return /^[\w@%+:,./][\w@%+=:,./-]*$/.test(operand) ? operand : `'${operand.replaceAll("'", `'\\''`)}'`;
}

/** A command for the reader to paste. Each interpolated value stays one word; a list becomes several. */
export function shell(literals: TemplateStringsArray, ...values: (string | string[])[]): string {
  return String.raw({ raw: literals }, ...values.map((value) => [value].flat().map(quote).join(" ")));
}
