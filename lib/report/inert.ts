import { printable } from "./render-text";

const ZERO_WIDTH_SPACE = "\u200b";

/**
 * One line that a chat or a tracker will not turn into a mention, a channel, an issue reference or a link.
 * A zero-width space breaks each pattern and leaves the text looking the same.
 */
export function inert(text: string): string {
  return printable(text)
    .replace(/\s+/g, " ")
    .replace(/[@#<&]|:(?=\S)|www(?=\.)|(?=\.\p{L})/giu, `$&${ZERO_WIDTH_SPACE}`);
}
