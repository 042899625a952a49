import { withoutSkill } from "../models/pi-messages.ts";
import { clip, oneLine } from "../text.ts";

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

export interface HarvestLimits {
  maxItems: number;
  minScore: number;
}

/** The sentences in which a person decided something, in their order, less those that `known` holds already. */
export function harvestDecisions(messages: readonly string[], known: string, { maxItems, minScore }: HarvestLimits): string[] {
  // Skills, pasted code and quotes are not the person's own words.
  const own = messages.map((message) =>
    withoutSkill(message)
      .slice(0, 50_000)
      .replace(/```.*?(?:```|$)/gs, "")
      .replace(/^>.*/gm, ""),
  );
  const sentences = new Set(
    own.flatMap((message) => message.split(/(?<=[.!?])\s+|\n/)).map((sentence) => clip(oneLine(sentence), 400)),
  );
  const scored = [...sentences]
    .filter((sentence) => !sentence.endsWith("?") && !known.includes(sentence))
    .map((sentence) => ({ sentence, score: SIGNS.reduce((sum, [sign, points]) => sum + (sign.test(sentence) ? points : 0), 0) }))
    .filter(({ score }) => score > 0 && score >= minScore);
  const best = new Set(
    scored
      .toReversed()
      .sort((a, b) => b.score - a.score)
      .slice(0, maxItems),
  );
  return scored.filter((entry) => best.has(entry)).map(({ sentence }) => sentence);
}
