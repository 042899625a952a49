import { keyTerms } from "../precedents/stance.ts";
import { termsOf } from "../search/terms.ts";
import { clip, oneLine, plainText } from "../text.ts";

const SIGNS: readonly [RegExp, number][] = [
  [
    /\b(?:we(?:['’]ve| have)?|i(?:['’]ve| have)?) (?:decided|agreed|chose|chosen|settled on)\b|\b(?:the )?decision(?: is\b|:)|\b(?:decided|constraint|rule):|\bfrom now on\b|\bgoing forward\b/i,
    2,
  ],
  [
    /\b(?:let['’]?s|we(?:['’]ll| will| are going to|['’]re going to| should)) (?:go with|use|adopt|switch to|stick (?:with|to)|drop|keep|standardi[sz]e)\b|\bwe(?:['’]re| are) going with\b/i,
    1,
  ],
  [/^(?:never|always)\b(?! mind)|\b(?:we|must|should) (?:must|never|always|won['’]t|will not|not use)\b|\bmust not\b/i, 1],
];

/** "We decided:" says nothing without the list below it. */
const LIST_AFTER_COLON = /:\n?(?:\n *(?:[-*+]|\d+[.)]) .*)+/g;
/** A line that goes on in lower case was only wrapped. */
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+|(?<![^\n]{60})\n|\n(?!\p{Ll})/u;

export interface HarvestLimits {
  maxItems: number;
  minScore: number;
}

/** One message of the person's, and the notes that the agent captured in answer to it. */
export interface Said {
  text: string;
  captured: string[];
}

/** How much of a sentence's subject a note must repeat to be its capture, which the agent words anew. */
const CAPTURED_SHARE = 0.5;

/** The share of what a sentence is about, less the words that only mark it as a decision, which a note has too. */
function shareIn(note: string, sentence: string): number {
  const subject = keyTerms(SIGNS.reduce((rest, [sign]) => rest.replace(sign, " "), sentence));
  const terms = new Set(termsOf(note));
  return subject.filter((term) => terms.has(term)).length / subject.length;
}

/** The sentences in which a person decided something, in their order, less those that were captured or that `known` holds. */
export function harvestDecisions(
  messages: readonly Said[],
  known: readonly string[],
  { maxItems, minScore }: HarvestLimits,
): string[] {
  const scored = [...new Set(messages.flatMap(uncapturedIn))]
    .filter((sentence) => !known.some((note) => oneLine(note).includes(sentence)))
    .map((sentence) => ({ sentence, score: SIGNS.reduce((sum, [sign, points]) => sum + (sign.test(sentence) ? points : 0), 0) }))
    .filter(({ score }) => score >= minScore);
  const best = new Set(
    scored
      .toReversed()
      .sort((a, b) => b.score - a.score)
      .slice(0, maxItems),
  );
  return scored.filter((entry) => best.has(entry)).map(({ sentence }) => sentence);
}

function uncapturedIn({ text, captured }: Said): string[] {
  // Pasted code and quotes are not the person's own words.
  const own = text
    .slice(0, 50_000)
    .replace(/(```|~~~).*?(?:\1|$)/gs, "")
    .replace(/^>.*/gm, "");
  return plainText(own)
    .replace(LIST_AFTER_COLON, (list) => `: ${list.replace(/\.?\n+ *(?:[-*+]|\d+[.)]) /g, "; ").slice(":; ".length)}`)
    .split(SENTENCE_END)
    .map((sentence) => clip(oneLine(sentence), 400))
    .filter((sentence) => !sentence.endsWith("?") && SIGNS.some(([sign]) => sign.test(sentence)))
    .filter((sentence) => !captured.some((note) => shareIn(note, sentence) >= CAPTURED_SHARE));
}
