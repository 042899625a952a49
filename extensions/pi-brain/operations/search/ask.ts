import { type Approvals, statusLabel } from "../../core/approval/standing.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { findKind } from "../../core/pages/kinds.ts";
import type { Passage } from "../../core/search/snippet.ts";
import { count, joinLines } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { search } from "../../store/search/search.ts";
import type { Context, Outcome } from "../context.ts";
import { isPersonal, nearestHome, personalHome } from "../home/personal.ts";
import { type CodeHit, searchSummaries } from "./code-summaries.ts";

const MAX_HITS = 1000;

export interface AskInput {
  question: string;
  /** Each filter takes one value, or several with commas between them. */
  scope?: string;
  kind?: string;
  status?: string;
  /** Searches the personal brain as well as the team's home. */
  personal?: boolean;
  limit?: number;
}

const valuesOf = (filter = ""): string[] =>
  filter
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);

/** A hit from the personal brain says so, and its path is relative to that home. */
type MarkedHit = Summary & Passage & { score: number; personal?: true };

export async function ask(
  context: Context,
  { question, scope, kind, status, personal, limit: wanted = 10 }: AskInput,
): Promise<Outcome<{ hits: MarkedHit[]; code?: CodeHit[] }>> {
  const home = nearestHome(context);
  const limit = Math.min(wanted, MAX_HITS);
  const kinds = valuesOf(kind?.toLowerCase()).map((name) => findKind(name)?.name ?? name);
  const filter = { scope: valuesOf(scope), kind: kinds, status: valuesOf(status) };
  const searchIn = async (searched: Home): Promise<MarkedHit[]> => {
    const { hits } = await search(searched, question, { ...filter, limit });
    return hits.map(({ fields, gist, alternatives, links, problems, digest, ...shown }) => shown);
  };

  const team = isPersonal(context, home) ? undefined : home;
  const own = personal || !team ? personalHome(context) : undefined;
  const teamHits = team ? await searchIn(team) : [];
  // Scores from two collections cannot be compared, so the personal brain gets a share of the places instead.
  const share = Math.max(Math.round(limit / 3), limit - teamHits.length);
  const ownHits = (own ? await searchIn(own) : []).slice(0, share).map((hit): MarkedHit => ({ ...hit, personal: true }));
  const shownHits = teamHits.slice(0, limit - ownHits.length);
  // Source files have no kind or status, so those filters leave them out.
  const code = kind || status ? undefined : await searchSummaries(context, home, question, filter.scope);
  const text = joinLines(
    team && formatHits(shownHits, team, context.cwd === team.root ? "" : ` in ${team.root}`),
    own && formatHits(ownHits, own, ` in the personal brain, ${own.root}`),
    code?.lines,
  );
  const noAnswer = `The ${team ? "" : "personal "}brain has no answer to this${scope || kind || status ? " within the filters" : ""}. Try other words.`;
  return { text: text || noAnswer, data: { hits: [...shownHits, ...ownHits], ...(code?.hits.length && { code: code.hits }) } };
}

function formatHits(hits: readonly MarkedHit[], home: Home, where: string): string[] {
  if (hits.length === 0) return [];
  const { approvals } = readConfig(home);
  return [`${count(hits.length, "hit")}${where}:`, ...hits.map((hit) => formatHit(hit, approvals))];
}

function formatHit(hit: MarkedHit, approvals: Approvals): string {
  return `${hit.path}:${hit.line} [${hit.personal ? "personal: " : ""}${statusLabel(hit, approvals)}] ${hit.title}\n  ${hit.snippet}`;
}
