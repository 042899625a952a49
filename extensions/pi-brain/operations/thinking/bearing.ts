import { type Approvals, formatPageLine, holdsTrue, isApproved } from "../../core/approval/standing.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { classOf, KINDS, LIFECYCLE, needsApproval } from "../../core/pages/kinds.ts";
import { keyTerms } from "../../core/precedents/stance.ts";
import { wordsOf } from "../../core/search/terms.ts";
import type { Home } from "../../store/home/home.ts";
import { search } from "../../store/search/search.ts";
import { rejectionLines } from "../precedents/rejections.ts";

const FILTER = {
  kind: KINDS.filter(needsApproval).map(({ name }) => name),
  status: LIFECYCLE.filter((status) => classOf(status) === "in force" || classOf(status) === "done" || status === "rejected"),
};
const CANDIDATES = 20;
const PER_GROUP = 3;
/** Next to the best of its group, a page that scores less than this share only has a word in common with the question. */
const MIN_SHARE = 0.35;

export interface Bearing {
  decisions: Entry[];
  constraints: Entry[];
  rejected: Entry[];
}

/** The few pages that a person approved or rejected and that bear on a question. */
export async function findBearing(home: Home, question: string, approvals: Approvals): Promise<Bearing> {
  const subject = wordsOf(question).filter((word) => keyTerms(word).length > 0);
  const { hits } = await search(home, subject.join(" "), { ...FILTER, limit: CANDIDATES });
  const best = (found: typeof hits): Entry[] =>
    found.filter(({ score }) => score >= MIN_SHARE * (found[0]?.score ?? 0)).slice(0, PER_GROUP);
  const standing = hits.filter((hit) => holdsTrue(hit, approvals));
  return {
    decisions: best(standing.filter(({ kind }) => kind !== "constraint")),
    constraints: best(standing.filter(({ kind }) => kind === "constraint")),
    rejected: best(hits.filter((hit) => hit.status === "rejected" && isApproved(hit, approvals))),
  };
}

export function formatBearing(home: Home, { decisions, constraints, rejected }: Bearing, approvals: Approvals): string[] {
  const line = (page: Entry): string => `- ${formatPageLine(page, approvals)}${page.gist && `: ${page.gist}`}`;
  const groups = {
    "Decisions:": decisions.map(line),
    "Constraints:": constraints.map(line),
    "Rejected options:": rejectionLines(home, [...decisions, ...rejected]),
  };
  return Object.entries(groups).flatMap(([heading, lines]) => (lines.length > 0 ? [heading, ...lines] : []));
}
