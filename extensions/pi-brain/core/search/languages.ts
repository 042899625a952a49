import { stem as stemEnglish } from "porter2";
import { onDemand } from "../on-demand.ts";

/** The commonest words of each language that is told apart. They name a text's language, and say nothing in a question. */
const COMMON_WORDS = {
  english: `a about all also an and any are as at be been being but by can could did do does for from had has have how i if in into is
    it its me my of on or our s should so some such t than that the their them then there these they this those to us was we were what
    when where which while who whom why will with would you your`,
  german: "der die das und ist sind nicht ein eine einen wir werden wird für von mit auf dem den zu im nach bei wie warum wurde",
  spanish: "el la los las de del que y en un una es son por para con se no al lo su cómo qué cuál",
  french: "le la les de des du et un une est sont pour dans que qui pas nous sur au aux avec par ce en comment pourquoi",
  italian: "il lo la gli le di del della dei che e è un una sono per con non nel alla si perché",
  portuguese: "o os a as de do da dos das que e é um uma são para com não em no na por se como",
  dutch: "de het een en van is zijn niet dat voor met op wij wordt worden te bij hoe waarom",
  // Any text that is mostly in another script. Its Latin words are taken for English.
  other: "и в во не на с со что как по к из у за о от для это мы ли почему где",
};

export type Language = keyof typeof COMMON_WORDS;

const LANGUAGES = Object.keys(COMMON_WORDS) as Language[];
const COMMON = new Map(LANGUAGES.map((language) => [language, new Set(COMMON_WORDS[language].split(/\s+/))]));
const ANY_COMMON = new Set([...COMMON.values()].flatMap((words) => [...words]));
/** English wins where this finds nothing, which is quicker to tell than a count of every word. */
const NOT_ENGLISH = new RegExp(
  `(?:^|\\s)(?:${[...ANY_COMMON].filter((word) => !COMMON.get("english")?.has(word)).join("|")}) `,
  "i",
);
const OTHER_SCRIPTS = /[\u0370-\u1dff\u3040-\ud7af]+/g;
const SAMPLE_LENGTH = 1200;
/** For a text as short as a question, compiling `NOT_ENGLISH` takes longer than it saves. */
const SHORT_LENGTH = 300;

export const isCommonWord = (word: string, language: Language): boolean => COMMON.get(language)?.has(word.toLowerCase()) === true;

/** The language with the most different common words in the start of a text. English wins a tie. */
export function languageOf(text: string): Language {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (4 * (sample.match(OTHER_SCRIPTS)?.join("").length ?? 0) > sample.length) return "other";
  if (sample.length > SHORT_LENGTH && !NOT_ENGLISH.test(sample)) return "english";
  // Capitals inside a word, and punctuation before it, mark code: `DE`, `.com`, `-o`.
  const words = sample.match(/(?<=^|\s)[A-Za-zèé][a-zà-ü]{0,8}(?= )/g) ?? [];
  const common = [...new Set(words.map((word) => word.toLowerCase()).filter((word) => ANY_COMMON.has(word)))];
  const shares = [...COMMON.values()].map((own) => common.filter((word) => own.has(word)).length);
  // One word may be a name, or Latin: van Dijk, de facto.
  return (Math.max(...shares) > 1 && LANGUAGES[shares.indexOf(Math.max(...shares))]) || "english";
}

type Stemmer = (word: string) => string;

function snowball(name: string): Stemmer {
  const library = onDemand<{ stemmer: Stemmer }>(`@orama/stemmers/${name}`);
  return (word) => library().stemmer(word);
}

const LATIN = new Map(
  LANGUAGES.map((language) => [language, ["english", "other"].includes(language) ? stemEnglish : snowball(language)]),
);
/** Outside the Latin script, a word's letters are enough to choose its stemmer. */
const BY_SCRIPT: readonly [RegExp, Stemmer][] = [
  [/^[\u0400-\u052f]+$/, snowball("russian")],
  [/^[\u0370-\u03ff\u1f00-\u1fff]+$/, snowball("greek")],
  [/^[\u0600-\u06ff\u0750-\u077f]+$/, snowball("arabic")],
  [/^[\u0900-\u097f]+$/, snowball("indian")],
];

/** The stem of a word in lower case, or the word itself if no stemmer fits it. */
export function stemOf(word: string, language: Language): string {
  if (word.length > 40) return word;
  const stemmer = /^[a-zà-ÿ]+$/.test(word) ? LATIN.get(language) : BY_SCRIPT.find(([script]) => script.test(word))?.[1];
  return stemmer?.(word) || word;
}
