import type { Resolver } from "../links/resolve.ts";
import { headingOn, withoutComments } from "../markdown/patterns.ts";
import { splitPage } from "../markdown/split.ts";
import type { Entry, Summary } from "../pages/entry.ts";
import { parsePage, setFields } from "../pages/frontmatter.ts";
import { classOf, findKind, type Kind, kindOnShelf } from "../pages/kinds.ts";
import { governedKind, placeOf } from "../pages/paths.ts";
import { mainTextOf } from "../pages/sections.ts";
import { isError } from "../problems.ts";
import { withLineEndsOf } from "../text.ts";
import { listOf } from "../yaml/values.ts";
import { type Approvals, holdsTrue } from "./standing.ts";

/** The rest of the home, as far as a promotion depends on it. */
export interface Surroundings {
  approvals: Approvals;
  resolve: Resolver;
  find(path: string): Summary | undefined;
}

const PLACEHOLDER_LINE =
  /^(?:[-*+>]|\d+\.)?[\s*_]*(?:(?:todo|tbd|tbc|fixme|xxx|placeholder|to be (?:decided|determined|written))(?::.*)?|\{[^{}]*\}|<[^<>]*>|\[(?:todo|tbd)[^\]]*\]|…)?[\s*_.?!-]*$/i;

function isSuggestionKind(kind: Kind | undefined): boolean {
  return kind?.shelf?.startsWith("ai-suggestions") === true;
}

/** The kind that a page has once approved. A suggestion takes the kind of the shelf that it mirrors. */
function intendedKind({ path, kind }: Pick<Summary, "path" | "kind">): Kind | undefined {
  const own = findKind(kind);
  return governedKind(path, kind) ?? (isSuggestionKind(own) ? (kindOnShelf(placeOf(path).shelf) ?? own) : own);
}

/** What a page still needs before a person can approve it. */
export function missingForApproval(page: Entry, text: string, { approvals, resolve, find }: Surroundings): string[] {
  const missing = page.problems.filter(isError).map(({ line, message }) => `line ${line}: ${message}`);
  const kind = intendedKind(page);
  // A rejected stub need not be finished for its seal to be mended.
  if (!kind || page.kind === "" || classOf(acceptedStatus(page)) === "past") return missing;
  // An archived basis is merely filed away. A superseded one was in force when this page was first approved.
  const outlived = page.seal === "none" ? ["archived"] : ["archived", "superseded"];

  const main = mainTextOf(text, kind);
  if (
    withoutComments(main.text)
      .split("\n")
      .every((line) => line.length < 200 && (headingOn(line.trim()) || PLACEHOLDER_LINE.test(line.trim())))
  ) {
    missing.push(main.isSection ? `its ${kind.mainSection} section is empty or a placeholder` : "it has no text below the title");
  }
  for (const key of kind.restsOn ?? []) {
    const targets = page.links.filter((link) => link.kind === key);
    // A record that was once approved without one can still be revised.
    if (kind.layer === "record" && targets.length === 0 && page.seal !== "broken")
      missing.push(`\`${key}\` must name the approved commitment that it came from`);
    for (const link of targets) {
      const basis = find(resolve(page.path, link) ?? "");
      if (!basis) missing.push(`\`${key}\` names ${link.target}, which does not exist`);
      else if (!holdsTrue(outlived.includes(basis.status) ? { ...basis, status: "closed" } : basis, approvals)) {
        missing.push(
          `\`${key}\` names ${basis.path}, which is not approved and in force (${basis.status}${basis.seal === "valid" || basis.seal === "none" ? "" : `, seal ${basis.seal}`})`,
        );
      }
    }
  }
  if (kind.name === "bet" && listOf(page.fields, "prd").length + listOf(page.fields, "adr").length === 0) {
    missing.push("`prd` or `adr` must name the approved PRD or ADR that it bets on");
  }
  return missing;
}

/** The status that accepting gives. A page that already claims one keeps it, and is only sealed. */
export function acceptedStatus(page: Summary): string {
  const kind = intendedKind(page);
  const keepsStatus = !placeOf(page.path).suggestion && (classOf(page.status) ?? "unapproved") !== "unapproved";
  if (keepsStatus || (!kind?.approvedAs && classOf(page.status) === undefined)) return page.status;
  return kind?.approvedAs ?? (placeOf(page.path).suggestion && isSuggestionKind(kind) ? "closed" : "accepted");
}

/** Where an accepted suggestion goes, if its kind has a shelf. */
export function shelfPath(page: Summary): string | undefined {
  const { scope, suggestion } = placeOf(page.path);
  const kind = intendedKind(page);
  if (!suggestion || !kind?.shelf || isSuggestionKind(kind)) return undefined;
  return `wiki/${scope}/${kind.shelf}/${page.path.slice(page.path.lastIndexOf("/") + 1)}`;
}

/** A suggestion without its flag, and without the warning that precedes or follows its title. */
function withoutSuggestionMarks(text: string): string {
  const { bodyStart } = splitPage(text);
  const warning = /^(\s*(?:# .*\s*?\n)?\s*?)(?:>.*(?:\r?\n|$))+(?:\r?\n)?/;
  const body = text
    .slice(bodyStart)
    .replace(warning, (quote, lead: string) => (/\bAI\b|suggest/i.test(quote.slice(lead.length)) ? lead : quote));
  return setFields(text.slice(0, bodyStart) + body, { ai_suggestion: undefined });
}

/** A page as approval leaves it, before the seal. */
export function acceptedText(page: Summary, text: string): string {
  const kind = intendedKind(page)?.name;
  const status = acceptedStatus(page);
  return setFields(shelfPath(page) ? withoutSuggestionMarks(text) : text, {
    ...(shelfPath(page) && kind !== page.kind && { kind }),
    ...(status !== page.status && { status }),
    ...(page.confidence === "low" && { confidence: "medium" }),
  });
}

/** What a revision does not decide for the page that it revises. */
const OWN_KEYS = ["kind", "status", "confidence", "approved", "target", "ai_suggestion", "created", "author"];

/** An approved page with a revision's body and header values. */
export function revisedText(approved: string, revision: string): string {
  const { fields, body } = parsePage(withoutSuggestionMarks(revision));
  const changes = Object.fromEntries(Object.entries(fields).filter(([key]) => !OWN_KEYS.includes(key.toLowerCase())));
  return setFields(approved.slice(0, splitPage(approved).bodyStart) + withLineEndsOf(approved, body), changes);
}
