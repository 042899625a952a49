import { clip, oneLine } from "../../text.ts";
import { withoutAsides } from "../asides.ts";
import { splitPage } from "../split.ts";
import { parser, wordsOf } from "./parse.ts";

const LENGTH = 240;
/** How much is shown before the first word that was asked for. */
const LEAD = 60;
/** Only the lines near a hit are parsed: back to where its table or list may start, and on past a heading. */
const [LINES_BEFORE, LINES_AFTER, MAX_PARSED] = [60, 20, 30_000];

/** The text at a line of a file as a reader sees it, from shortly before a word of the question. */
export function passageAt(text: string, line: number, question: string): string {
  const lines = withoutAsides(text).split(/\r?\n/, line + LINES_AFTER);
  const { bodyLine } = splitPage(text);
  const at = Math.max(line, bodyLine) - 1;
  let start = at;
  while (start > Math.max(bodyLine - 1, at - LINES_BEFORE) && lines[start - 1]?.trim()) start--;
  const tokens = parser.parse(lines.slice(start).join("\n").slice(0, MAX_PARSED), {});
  const first = tokens.findLastIndex(({ map }) => map !== null && map[0] <= at - start);
  const words = oneLine(wordsOf(tokens.slice(Math.max(0, first))).replace(/\[\^[^\]\s]{1,40}\]/g, ""));
  const stems = question.match(/[\p{L}\p{N}]{3,}/gu)?.map((word) => word.slice(0, Math.max(4, word.length - 3)));
  const found = stems ? words.search(new RegExp(stems.join("|"), "iu")) : 0;
  return clip(found > LEAD * 2 ? words.slice(found - LEAD).replace(/^(?:\S{0,20} )?/, "… ") : words, LENGTH);
}
