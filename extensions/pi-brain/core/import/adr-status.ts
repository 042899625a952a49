import { ANY_DATE, readDate } from "../dates.ts";
import { withoutLinks } from "../markdown/patterns.ts";
import { byCodePoint, oneLine } from "../text.ts";

/** The words that ADRs use for each of our statuses. */
const WORDS: Readonly<Record<string, RegExp>> = {
  accepted: /^(?:accepted|approved|adopted|decided|agreed|ratified|active|final|implement(?:ed|able))\b/,
  superseded: /^(?:super[sc]ee?ded|replaced|obsoleted by)\b/,
  rejected: /^(?:rejected|declined)\b/,
  retired: /^(?:deprecated|obsolete|retired|withdrawn|abandoned|reverted)\b/,
  archived: /^archived\b/,
  draft: /^(?:proposed|draft|provisional|pending|deferred|(?:in |under )?review)\b/,
};

/** What may follow a status that stands by itself, as opposed to a sentence such as "Rejected options are below". */
const AFTER_STATUS = /^\p{L}+ ?(?:$|[^\p{L} ]|(?:by|on|in(?! part)|as of|since)\b)/u;
const LINK_ONLY = /^(?:super[sc]ee?des|replaces|amend(?:s|ed by)|clarifie[sd]|relate[sd]|extend(?:s|ed)|date)\b/;
/** `Approved by: …` is a field to fill in, and no step in a history. */
const SIGN_OFF = /^(?:\p{L}+ (?:by|on|at|date)|review) ?:/u;
/** "Active discussion" and "Approved for review" only start like an approval. */
const APPROVAL =
  /^\p{L}+ ?(?:$|[^\p{L} ]|(?<!^(?:active|final) )(?:by|on|in|at|as|since|and|with|after|during|per|via|from|unanimously|but)\b)/u;
const HEDGE =
  /[?❌🚫⛔]|[(,] ?proposed ?\)?$|\bby ?:? ?$|[:{[<] ?(?:no\b|false\b|name\b|[-_.]+$)|\b(?:tb[acd]|todo|wip|n\/a|nobody|none|not|pending|awaiting|provisional(?:ly)?|tentative(?:ly)?|condition(?:s|al|ally)|subject to|if|once|unless|maybe|draft|in (?:part|principle)|(?:under|in|for|needs?) (?:review|discussion|approval)|to be (?:confirmed|approved|decided|reviewed|discussed|ratified)|unconfirmed|on hold|paused|suspended|reopened|rfc open|open for|disagrees?|disputed|contested)\b/u;
/** "Accepted, and later superseded by ADR-9". An ADR that is replaced only in part still stands. */
const ENDED =
  /(?:[,;(–—-]|\b(?:and|but)) ?(?:(?:then|later|now|since) )?(?=(?:super[sc]ee?ded|replaced) by|(?:super[sc]ee?ded|rejected|reverted|withdrawn|deprecated|abandoned) ?(?:\W*$|(?:in|on)\b(?! part)))/;
const IN_DOUBT = /^(?:reopened|on hold|back (?:in|to|under)|(?:in|under) (?:review|discussion) again)\b/;
/** Work that is left to do takes nothing from an approval. */
const UNBUILT = /\b(?:not|pending|awaiting) (?:yet |fully )?implement\w+|\bimplementation (?:is )?(?:pending|tbd)/g;
/** Proposed, accepted, past. A longer list without dates is a template's. */
const MAX_HISTORY = 3;

const startsAs = (words: string): string | undefined => Object.keys(WORDS).find((status) => WORDS[status]?.test(words));

/** Only a clear statement approves, since the import seals it. */
function statusOf(words: string): string | undefined {
  const status = startsAs(words);
  const ended = status === "accepted" && ENDED.exec(words);
  if (ended) return startsAs(words.slice(ended.index + ended[0].length));
  const [sentence = ""] = words.replace(UNBUILT, "").split(/[.;] /, 1);
  if (status === "accepted") return APPROVAL.test(sentence) && !HEDGE.test(sentence) ? status : undefined;
  return /^\p{L}+ ?\(?\?/u.test(sentence) ? undefined : status;
}

/** `proposed | accepted | superseded by ADR-0005`, as left in by whoever copied a template. */
export function isMenu(line: string): boolean {
  return (
    withoutLinks(line)
      .split(/[|/]| or /)
      .filter((choice) => startsAs(wordsOf(choice))).length > 1
  );
}

/** Our status for the lines in which an ADR states its own, or `undefined` if they say nothing that we know. */
export function readStatus(lines: readonly string[]): string | undefined {
  const [first, ...later] = lines
    .flatMap((line) => (isMenu(line) ? "undecided" : line.split(/→|->|=>/)))
    .map((line) => ({ words: wordsOf(line), date: readDate(line.slice(0, 40)) ?? "" }))
    .filter(({ words }) => words !== "" && !LINK_ONLY.test(words))
    .sort((a, b) => Number(SIGN_OFF.test(a.words)) - Number(SIGN_OFF.test(b.words)));
  if (!first || IN_DOUBT.test(later.at(-1)?.words ?? "")) return undefined;
  const history = [first, ...later.filter(({ words }) => statusOf(words) && AFTER_STATUS.test(words) && !SIGN_OFF.test(words))];
  if (history.every(({ date }) => date)) return statusOf(history.sort((a, b) => byCodePoint(a.date, b.date)).at(-1)?.words ?? "");

  // An undated history may run either way, but a decision never goes back to being proposed, or comes back once it is past.
  const statuses = [...new Set(history.map(({ words }) => statusOf(words)))];
  if (statuses.length > MAX_HISTORY) return undefined;
  return (
    statuses.findLast((status) => status && status !== "draft" && status !== "accepted") ??
    statuses.find((status) => status === "accepted") ??
    statuses[0]
  );
}

/** `- **2021-03-04:** ✅ ~~Proposed~~ Accepted` → `accepted` */
function wordsOf(line: string): string {
  // A badge states the status in its address.
  const plain = withoutLinks(
    line.normalize("NFKC").toLowerCase(),
    (label, address) => /\/status-(\p{L}+)/u.exec(address)?.[1] ?? `[${label}]`,
  )
    .replace(/~~[^~]*~~|^\W*\[ \].*|<[^<>]*>|:[a-z_]+:/g, "")
    .replace(/[*_`]|\[x\]/g, "")
    .replace(ANY_DATE, "");
  return oneLine(plain).replace(/^\P{L}*(?:status\P{L}*)?(?:this (?:adr|decision|record) (?:is|was|has been) )?/u, "");
}
