import { type Approvals, statusLabel } from "../../core/approval/standing.ts";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { parseQuery } from "../../core/search/query.ts";
import type { Passage } from "../../core/search/snippet.ts";
import { clip, count, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Answer, type Hit, search } from "../../store/search/search.ts";
import type { Context, Outcome } from "../context.ts";
import { readAsOf } from "../history/as-of.ts";
import { type Filters, isFiltered, readFilters } from "../history/filters.ts";
import { isPersonal, nearestHome, personalHome } from "../home/personal.ts";
import { type CodeHit, searchSummaries } from "./code-summaries.ts";

const MAX_HITS = 1000;
const MAX_NEAR_MISSES = 3;
const MAX_NAMED_WORDS = 5;

export interface AskInput extends Filters {
  question: string;
  /** Searches the personal brain as well as the team's home. */
  personal?: boolean;
  limit?: number;
}

/** A hit from the personal brain says so, and its path is relative to that home. */
type ShownHit = Summary & Passage & Pick<Hit, "score" | "successor"> & { personal?: true };

export interface Asked extends Omit<Answer, "hits" | "weighed"> {
  hits: ShownHit[];
  code?: CodeHit[];
}

/** With filters and no question, it lists the pages that match them. */
export async function askOrList(context: Context, { question, ...input }: Partial<AskInput> & { at?: string }): Promise<Outcome> {
  if (question !== undefined) return ask(context, { ...input, question });
  if (isFiltered(input) || input.at) return (await late(() => import("../history/list.ts"))).list(context, input);
  throw new BrainError(
    "Missing the question. Usage: ask <question>. With only filters, such as status or since, it lists pages.",
  );
}

export function ask(context: Context, input: AskInput & { at?: string }): Promise<Outcome<Asked>> {
  return readAsOf(context, nearestHome(context), input.at, (home) => askIn(context, home, input));
}

async function askIn(context: Context, home: Home, input: AskInput): Promise<Outcome<Asked>> {
  const { question, scope, personal } = input;
  const team = isPersonal(context, home) ? undefined : home;
  const own = team ? (personal && !home.past ? personalHome(context) : undefined) : home.past ? home : personalHome(context);
  const filter = {
    ...(isFiltered(input) && (await withCatalog(home, (catalog) => readFilters(catalog, input)))),
    limit: Math.min(input.limit ?? 10, MAX_HITS),
  };
  const near =
    team && !scope && context.cwd !== team.root ? (await findRepositories(team, context.cwd, context.env)).scope : undefined;
  const fromTeam = team && (await search(team, question, { ...filter, near }));
  const fromOwn = own && (await search(own, question, filter));
  const answers = [fromTeam, fromOwn].flatMap((answer) => answer ?? []);
  const confident = answers.some((answer) => answer.confident);
  const unknownWords = (answers[0]?.unknownWords ?? []).filter((word) =>
    answers.every((answer) => answer.unknownWords.includes(word)),
  );
  const corrections = answers.flatMap((answer) => answer.corrections).filter(({ typed }) => unknownWords.includes(typed));

  const limit = confident ? filter.limit : Math.min(filter.limit, MAX_NEAR_MISSES);
  // One home's near misses are no use beside the other's answer.
  const hitsOf = (answer: Answer | undefined): ShownHit[] =>
    answer?.confident === confident
      ? answer.hits.map(({ fields, gist, alternatives, links, problems, digest, evidence, match, ...shown }) => shown)
      : [];
  // Scores from two collections cannot be compared, so the personal brain gets a share of the places instead.
  const share = Math.max(Math.round(limit / 3), limit - hitsOf(fromTeam).length);
  const ownHits = hitsOf(fromOwn)
    .slice(0, share)
    .map((hit): ShownHit => ({ ...hit, personal: true }));
  const teamHits = hitsOf(fromTeam).slice(0, limit - ownHits.length);
  const hits = [...teamHits, ...ownHits];
  // Source files have no kind, status, date or past.
  const code =
    home.past || isFiltered({ ...input, scope: undefined })
      ? undefined
      : await searchSummaries(context, home, question, filter.scope ?? []);

  const heading = (amount: number): string => (confident ? count(amount, "hit") : count(amount, "near miss", "near misses"));
  const section = (found: ShownHit[], from: Home, where: string): string[] => {
    const { approvals } = readConfig(from);
    return found.length === 0 ? [] : [`${heading(found.length)}${where}:`, ...found.map((hit) => formatHit(hit, approvals))];
  };
  const brain = `${team ? "" : "personal "}brain`;
  const verdict =
    hits.length > 0 ? `No answer: nothing in the ${brain} seems to answer this` : `The ${brain} has no answer to this`;
  const { partners } = parseQuery(question);
  const unanswered = unknownWords.filter((word) => partners.has(word) && !corrections.some(({ typed }) => typed === word));
  const text = joinLines(
    confident && unanswered.length > 0 && `No page mentions ${listed(unanswered)}.`,
    !confident &&
      `${verdict}${isFiltered(input) ? " within the filters" : ""}. ${
        unknownWords.length > 0 ? `No page mentions ${listed(unknownWords)}.` : "Try other words."
      }`,
    corrections.length > 0 && `Read ${corrections.map(({ typed, readAs }) => `"${typed}" as ${readAs}`).join("; ")}.`,
    team && section(teamHits, team, context.cwd === team.root ? "" : ` in ${team.root}`),
    own && section(ownHits, own, ` in the personal brain, ${own.root}`),
    code?.lines,
  );
  return { text, data: { confident, unknownWords, corrections, hits, ...(code?.hits.length && { code: code.hits }) } };
}

/** `Kafka, Redis or NATS` */
function listed(words: readonly string[]): string {
  const shown = words.slice(0, MAX_NAMED_WORDS).map((word) => clip(word, 40));
  return shown.join(", ").replace(/, (?=[^,]*$)/, " or ");
}

function formatHit(hit: ShownHit, approvals: Approvals): string {
  const label = `${hit.personal ? "personal: " : ""}${statusLabel(hit, approvals)}`;
  return `${hit.path}:${hit.line} [${label}] ${hit.title}${hit.successor ? ` (superseded by ${hit.successor})` : ""}\n  ${hit.snippet}`;
}
