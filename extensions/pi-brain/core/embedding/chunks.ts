import { fenceOn, headingOn } from "../markdown/patterns.ts";
import type { SearchDocument } from "../search/document.ts";
import { readable, withoutAddresses } from "../search/prose.ts";

/** About 200 tokens, within the 256 that the model reads. */
const CHUNK_LENGTH = 900;
/** Some 150 printed pages. What follows is found by its words alone. */
const MAX_CHUNKS = 500;
const PIECES = new RegExp(`.{1,${CHUNK_LENGTH}}$|.{1,${CHUNK_LENGTH}}[.!?。] ?(?<=[ 。])|.{1,${CHUNK_LENGTH}}`, "gu");

/** A part of a file that gets one vector. */
export interface Chunk {
  /** Its prose, under the file's title and its own heading. */
  text: string;
  /** The 0-based line of the body on which it starts. */
  line: number;
}

/** Cuts at headings where it can, so that an edit changes the chunks of one section only. Code is left out. */
export function chunksOf({ title, body }: Pick<SearchDocument, "title" | "body">): Chunk[] {
  const chunks: { heading: string; prose: string; line: number }[] = [];
  let heading = "";
  let isNewSection = false;
  for (const { text, line } of paragraphsOf(body)) {
    if (chunks.length >= MAX_CHUNKS) break;
    if (headingOn(text)) {
      heading = headingOn(text)?.text ?? "";
      isNewSection = true;
      continue;
    }
    for (const piece of text.match(PIECES) ?? []) {
      const last = chunks.at(-1);
      const length = last?.prose.length ?? 0;
      const hasRoom = length + piece.length <= 1.2 * CHUNK_LENGTH && !(isNewSection && length >= CHUNK_LENGTH / 2);
      if (last && hasRoom) last.prose += ` ${piece.trim()}`;
      else chunks.push({ heading, prose: piece.trim(), line });
      isNewSection = false;
    }
  }
  if (chunks.length === 0) return [{ text: title, line: 0 }];
  return chunks.slice(0, MAX_CHUNKS).map(({ heading: own, prose, line }) => ({
    text: `${title}${own && own !== title ? `: ${own}` : ""}\n${prose}`,
    line,
  }));
}

function* paragraphsOf(body: string): Generator<Chunk> {
  let paragraph: Chunk | undefined;
  let fence = "";
  for (const [line, raw] of body.split("\n").entries()) {
    const mark = fenceOn(raw);
    if (mark && (!fence || mark === fence)) fence = fence ? "" : mark;
    const text = fence ? "" : readable(withoutAddresses(raw));
    if (paragraph && (!text || headingOn(text) || headingOn(paragraph.text))) {
      yield paragraph;
      paragraph = undefined;
    }
    if (paragraph) paragraph.text += ` ${text}`;
    else if (text) paragraph = { text, line };
  }
  if (paragraph) yield paragraph;
}
