import { acceptedStatus, acceptedText, missingForApproval, revisedText, shelfPath } from "../../core/approval/promotion.ts";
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
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { readPage } from "../pages/locate.ts";
import { constraintLines, precedentWarnings } from "../precedents/advice.ts";
import { decide, type Proposal } from "./plan.ts";
import { closeRequests, queueRequests } from "./requests.ts";

export interface Acceptance extends Proposal {
  /** The pages as they will be. */
  accepted: { path: string; status: string }[];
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
export function proposeAcceptance(context: Context, home: Home, candidates: readonly Candidate[]): Promise<Acceptance> {
  const { approvals } = readConfig(home);
  return withCatalog(home, (catalog) => {
    const removed: PageUpdate[] = [];
    const pages = candidates.map((candidate) => {
      const revision = asRevision(catalog, candidate);
      if (revision) removed.push({ ...candidate, after: undefined });
      const { path, before, text } = revision ?? candidate;
      return { path, before, text, page: describePage(path, text) };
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
    const refusals = pages.flatMap(({ path, page, text }) => {
      const missing = missingForApproval(page, text, surroundings);
      return missing.length === 0 ? [] : [`${path} cannot be approved yet: ${missing.join("; ")}.`];
    });
    if (refusals.length > 0) throw new BrainError(joinLines(refusals, "Fix that, then ask again."));

    const accepted = [...together.values()].map(({ path, status }) => ({ path, status }));
    const drafts = pages.filter(({ page }) => page.seal === "none");
    const warnings = [
      ...drafts.flatMap(({ page, text }) => precedentWarnings(catalog, page, text, approvals)),
      // Such as a broken intent block, which the seal turns into an error.
      ...drafts.flatMap(({ page }) => page.problems.map(({ path, line, message }) => `Warning: ${path}:${line}: ${message}`)),
    ];
    const replaced = drafts.flatMap(({ page }) => supersededBy(catalog, page)).filter(({ path }) => !together.has(path));
    return {
      title:
        pages.length === 1
          ? `Approve "${pages[0]?.page.title}" as ${accepted[0]?.status}?`
          : `Approve ${count(pages.length, "page")}?`,
      notes: [...warnings, ...pages.flatMap(({ page }) => essentialsOf(page))],
      footnotes: constraintLines(
        catalog,
        pages.map(({ page }) => page.scope),
      ),
      updates: [
        ...pages.map(({ path, before, text, page }) => ({
          path,
          before,
          after: inFile(path, () => acceptedText(page, text)),
          approves: true,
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
    };
  });
}

/** What the page says and permits, for a first screen that its header would otherwise fill. */
function essentialsOf({ fields, title, gist }: Entry): string[] {
  const globs = listOf(fields, "authorizes");
  return [
    ...(gist ? [`In short: ${gist}`] : []),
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

function alreadySealed({ path, status }: Entry): string {
  return classOf(status) === "past"
    ? `${path} is ${status}, with a valid seal. To bring it back, set \`status: draft\` and accept it again.`
    : `Already approved, with a valid seal: ${path} (${status}).`;
}

export async function accept(context: Context, input: { paths: string[] }): Promise<Outcome> {
  const home = requireHome(context);
  const read = (): Candidate[] => [
    ...new Map(input.paths.map((typed) => readCandidate(context, home, typed)).map((found) => [found.path, found])).values(),
  ];
  const pending = (): Candidate[] => read().filter(({ path, text }) => describePage(path, text).seal !== "valid");
  if (pending().length === 0) {
    const lines = read().map(({ path, text }) => alreadySealed(describePage(path, text)));
    return { text: joinLines(lines, "Nothing was changed."), data: { accepted: [] } };
  }

  if (!context.person) {
    const { warnings } = await proposeAcceptance(context, home, pending());
    const paths = pending().map(({ path }) => path);
    const queued = await queueRequests(context, home, paths, "approve");
    return { ...queued, text: joinLines(queued.text, warnings) };
  }
  let warnings: string[] = [];
  const made = await decide(context, home, async () => {
    const acceptance = await proposeAcceptance(context, home, pending());
    warnings = acceptance.warnings;
    return acceptance;
  });
  if (!made) return { ...declined(), text: joinLines(declined().text, warnings) };
  return {
    text: joinLines(
      made.accepted.map(({ path, status }) => `Approved and sealed ${path} (${status}).`),
      warnings,
    ),
    data: { accepted: made.accepted },
  };
}
