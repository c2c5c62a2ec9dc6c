// What a terminal puts into any command's output.

// eslint-disable-next-line no-control-regex -- a terminal's codes start with ESC
const CONTROL_CODE = /\u001b(\[[\d;?]*[A-Za-z]|\(B|\][^\u0007\u001b\n]*\u0007)/g;

/** Colours, and the window titles and modes that `script` records. */
export function withoutControlCodes(text: string): string {
  return text.includes("\u001b") ? text.replace(CONTROL_CODE, "") : text;
}
