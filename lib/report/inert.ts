// Text from a cluster, for a chat or a tracker. Names stay as they are, so that they can be copied and searched for.
import { printable } from "./render-text";

/** What could become a mention, a channel, an issue reference, a link, an emoji or markup. A time of day cannot. */
const ACTIVE = /[@#<>&*_~|$`\\[\]]|:(?=[^\d])|(?<!\d):\d|www\.|\.\p{L}/iu;
/** The punctuation of the sentence around a word stays outside its span. */
const WORD = /^([("']*)(.*?)((?:'s)?[.,:;!?)"']{0,4})$/u;

/** One line of Markdown, with each word that could be more than text in a code span. */
export function inert(text: string): string {
  return printable(text)
    .split(/\s+/)
    .map((each) => {
      const [, before = "", word = each, after = ""] = WORD.exec(each) ?? [];
      return ACTIVE.test(word) ? `${before}\`${word.replaceAll("`", "'")}\`${after}` : each;
    })
    .join(" ");
}

/** Slack may link a URL or call a channel even in a code span, so those are visibly broken. No name holds one. */
export function inertInSlack(text: string): string {
  return inert(text)
    .replaceAll("://", "[:]//")
    .replace(/(?<!\w)@|@(?=here|channel|everyone)/gi, "＠")
    .replace(/<(?=[!#])/g, "‹");
}
