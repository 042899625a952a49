import { sidesOfSealConflict } from "../../core/approval/conflict.ts";
import { acceptedStatus, acceptedText, missingForApproval, revisedText, shelfPath } from "../../core/approval/promotion.ts";
import { type Approval, approvalOf, formatApproval } from "../../core/approval/seal.ts";
import type { PageUpdate } from "../../core/approval/sealing.ts";
import { describePage } from "../../core/catalog/describe.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { setFields } from "../../core/pages/frontmatter.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { pageId, placeOf } from "../../core/pages/paths.ts";
import { count, joinLines } from "../../core/text.ts";
import { listOf, textOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { unsavedIn } from "../../store/workspace/unsaved.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { readPage } from "../pages/locate.ts";
import { constraintLines } from "../precedents/advice.ts";
import { precedentWarnings } from "../precedents/warnings.ts";
import { decideOrRequest, type Proposal } from "./plan.ts";
import { closeRequests } from "./requests.ts";

export interface Acceptance extends Proposal {
  /** The pages as they will be. `kept` is the approval that stays, where two conflicted. */
  accepted: { path: string; status: string; kept?: Approval }[];
  warnings: string[];
}

/** A page to approve. `text` is what is approved, which may be the person's own edit of `before`. */
export interface Candidate {
  path: string;
  before: string;
  text: string;
}

export function readCandidate(context: Context, home: Home, typed: string): Candidate {
  const { path, text } = readPage(context, home, typed);
  return { path, before: text, text };
}

/** What approving these pages together would do. Throws, naming what is missing, if a promotion gate is shut. */
export async function proposeAcceptance(context: Context, home: Home, candidates: readonly Candidate[]): Promise<Acceptance> {
  const { approvals } = readConfig(home);
  const unsaved = (await unsavedIn(home)).map(({ now }) => now);
  const { drafts, ...acceptance } = await withCatalog(home, (catalog) => {
    const removed: PageUpdate[] = [];
    const pages = candidates.map((candidate) => {
      const sides = sidesOfSealConflict(candidate.path, candidate.text);
      if (sides?.[0]) return { ...candidate, text: sides[0].text, page: describePage(candidate.path, sides[0].text), sides };
      const revision = asRevision(catalog, candidate);
      if (revision) removed.push({ ...candidate, after: undefined });
      const { path, before, text } = revision ?? candidate;
      return { path, before, text, page: describePage(path, text), sides: undefined };
    });
    // A bet may be approved in one go with the ADR that it rests on.
    const together = new Map(
      pages.map(({ page }) => [
        page.path,
        { ...page, path: shelfPath(page) ?? page.path, status: acceptedStatus(page), seal: "valid" as const },
      ]),
    );
    const surroundings = {
      approvals,
      resolve: resolverOf(catalog),
      find: (path: string) => together.get(path) ?? catalog.entry(path),
    };
    const refusals = pages.flatMap(({ path, page, text, sides }) => {
      const missing = sides ? [] : missingForApproval(page, text, surroundings);
      return missing.length === 0 ? [] : [`${path} cannot be approved yet: ${missing.join("; ")}.`];
    });
    if (refusals.length > 0) throw new BrainError(joinLines(refusals, "Fix that, then ask again."));

    const accepted = pages.map(({ page, sides }) => ({
      path: shelfPath(page) ?? page.path,
      status: acceptedStatus(page),
      ...(sides?.[0] && { kept: sides[0].approval }),
    }));
    const conflicts = pages.flatMap(({ path, sides }) => {
      const approvals = sides?.map(({ approval }) => formatApproval(approval)).join(", and ");
      return approvals
        ? [`A merge conflicts only in the seal of ${path}: the same text was approved ${approvals}. The first stays.`]
        : [];
    });
    const drafts = pages.filter(({ page }) => page.seal === "none");
    const warnings = [
      ...candidates
        .filter(({ path, before, text }) => text === before && unsaved.includes(path))
        .map(({ path }) => `Warning: ${path} has unsaved edits in the workspace. They are not approved, and stay as a draft.`),
      // Such as a broken intent block, which the seal turns into an error.
      ...drafts.flatMap(({ page }) => page.problems.map(({ path, line, message }) => `Warning: ${path}:${line}: ${message}`)),
    ];
    const replaced = drafts.flatMap(({ page }) => supersededBy(catalog, page)).filter(({ path }) => !together.has(path));
    return {
      title:
        pages.length === 1
          ? `Approve "${pages[0]?.page.title}" as ${accepted[0]?.status}?`
          : `Approve ${count(pages.length, "page")}?`,
      notes: [...warnings, ...conflicts, ...pages.flatMap(({ page }) => essentialsOf(page))],
      footnotes: constraintLines(
        catalog,
        pages.flatMap(({ page }) => (wasApproved(page) ? [] : [page.scope])),
      ),
      updates: [
        ...pages.map(({ path, before, text, page, sides }) => ({
          path,
          before,
          after: sides ? text : inFile(path, () => acceptedText(page, text)),
          approves: !sides,
        })),
        ...replaced,
        ...removed,
      ],
      moves: new Map([...together].filter(([from, { path }]) => from !== path).map(([from, { path }]) => [from, path])),
      extra: closeRequests(
        context,
        home,
        candidates.map(({ path }) => path),
        "approved",
      ),
      log: [
        ...accepted.map(({ path, status }) => `accept: ${path} (${status})`),
        ...replaced.map(({ path }) => `supersede: ${path}`),
      ],
      accepted,
      warnings,
      drafts,
    };
  });
  const precedents: string[] = [];
  for (const { page, text } of drafts) precedents.push(...(await precedentWarnings(home, page, text)));
  return { ...acceptance, notes: [...precedents, ...acceptance.notes], warnings: [...precedents, ...acceptance.warnings] };
}

/** Approving again is about what changed, so the advice for a first approval is left out. */
const wasApproved = ({ seal }: Entry): boolean => seal === "broken" || seal === "valid";

/** What the page says and permits, for a first screen that its header would otherwise fill. */
function essentialsOf(page: Entry): string[] {
  const { fields, title, gist } = page;
  const globs = listOf(fields, "authorizes");
  return [
    ...(gist && !wasApproved(page) ? [`In short: ${gist}`] : []),
    ...(globs.length > 0 ? [`"${title}" authorizes the agent to change: ${globs.join(", ")}`] : []),
  ];
}

/** A suggestion under `revisions/` stands for a new text of the page that its `target` names. */
function asRevision(catalog: Catalog, { path, text }: Candidate): Candidate | undefined {
  const { suggestion, shelf } = placeOf(path);
  if (!suggestion || shelf !== "revisions") return undefined;
  const target = textOf(describePage(path, text).fields, "target");
  const found = target ? resolverOf(catalog)(path, { kind: "target", target }) : undefined;
  const before = found && found !== path && catalog.entry(found)?.type === "page" ? readHomeFile(catalog.home, found) : undefined;
  if (!found || before === undefined)
    throw new BrainError(
      `${path} is a revision, but its \`target\` names no page. Set it to the path of the page that it revises.`,
    );
  return { path: found, before, text: inFile(path, () => revisedText(before, text)) };
}

/** Approving a page that `supersedes` others retires them in the same step. */
function supersededBy(catalog: Catalog, page: Entry): PageUpdate[] {
  return page.links.flatMap((link) => {
    const old = link.kind === "supersedes" ? catalog.entry(resolverOf(catalog)(page.path, link) ?? "") : undefined;
    const before = old?.type === "page" && classOf(old.status) !== "past" ? readHomeFile(catalog.home, old.path) : undefined;
    if (!old || before === undefined) return [];
    const after = inFile(old.path, () =>
      setFields(before, { status: "superseded", superseded_by: pageId(shelfPath(page) ?? page.path) }),
    );
    return [{ path: old.path, before, after, approves: true }];
  });
}

/** Who decided a page, if it is sealed as it stands. */
function alreadyDecided({ path, text }: Candidate): string | undefined {
  const { seal, status, fields } = describePage(path, text);
  const approval = seal === "valid" && approvalOf(fields);
  if (!approval) return undefined;
  return classOf(status) === "past"
    ? `Already ${status} ${formatApproval(approval)}: ${path}. To bring it back, set \`status: draft\` and accept it again.`
    : `Already approved ${formatApproval(approval)}, with a valid seal: ${path} (${status}).`;
}

/** Someone decided the page first, perhaps while it was being read here. */
export class DecidedError extends BrainError {}

export function requireUndecided(candidate: Candidate): Candidate {
  const decided = alreadyDecided(candidate);
  if (decided) throw new DecidedError(decided);
  return candidate;
}

export async function accept(context: Context, input: { paths: string[] }): Promise<Outcome> {
  const home = requireHome(context);
  const pending = (): Candidate[] => {
    const all = [
      ...new Map(input.paths.map((typed) => readCandidate(context, home, typed)).map((found) => [found.path, found])).values(),
    ];
    const open = all.filter((candidate) => !alreadyDecided(candidate));
    if (open.length === 0) throw new DecidedError(joinLines(all.flatMap((candidate) => alreadyDecided(candidate) ?? [])));
    return open;
  };
  let warnings: string[] = [];
  const propose = async (): Promise<Acceptance> => {
    const acceptance = await proposeAcceptance(context, home, pending());
    warnings = acceptance.warnings;
    return acceptance;
  };
  try {
    const request = { paths: pending().map(({ path }) => path), wish: "approve" };
    const outcome = await decideOrRequest(context, home, request, propose, ({ accepted }) => ({
      text: joinLines(accepted.map(reportOf)),
      data: { accepted: accepted.map(({ path, status }) => ({ path, status })) },
    }));
    return { ...outcome, text: joinLines(outcome.text, warnings) };
  } catch (error) {
    if (error instanceof DecidedError) return { text: joinLines(error.message, "Nothing was changed."), data: { accepted: [] } };
    throw error;
  }
}

export function reportOf({ path, status, kept }: Acceptance["accepted"][number]): string {
  return kept
    ? `Settled the conflict in ${path}, and kept its approval ${formatApproval(kept)}. Finish the merge with \`git add\` and \`git commit\`.`
    : `Approved and sealed ${path} (${status}).`;
}
