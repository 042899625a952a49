import { join } from "node:path";
import { NotApproverError } from "../../core/approval/approvers.ts";
import type { PageUpdate } from "../../core/approval/sealing.ts";
import { describePage } from "../../core/catalog/describe.ts";
import { type Change, isRecasing } from "../../core/edits.ts";
import { BrainError, inFile, StaleError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { lostTarget, rewriteLinks } from "../../core/links/rewrite.ts";
import { MAX_FOUND } from "../../core/markdown/blocks.ts";
import { placesIn, redactionNotice } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { joinLines } from "../../core/text.ts";
import { grant } from "../../store/approval/grants.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { looseFiles, relocationOf } from "../../store/moves/relocation.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requirePerson } from "../context.ts";
import { previewRules } from "../rules/vet.ts";
import { views } from "../sync/sync.ts";
import { moveRequests, queueRequests } from "./requests.ts";
import { planSeals, showUpdate } from "./seals.ts";

/** A change to pages, as an operation words it. */
export interface Proposal {
  title: string;
  /** What the person should know, shown above the pages. */
  notes?: readonly string[];
  /** What they may want to check, shown below the pages, which a long list must not push out of view. */
  footnotes?: readonly string[];
  updates: readonly PageUpdate[];
  /** The notes list the pages, which are too many to show whole. */
  listed?: boolean;
  /** Old path to new. Every link that would break is rewritten. */
  moves?: ReadonlyMap<string, string>;
  /** Changes beside the pages, such as to the inbox. */
  extra?: readonly Change[];
  /** Where a page is approved, each line also gets the approver's name. */
  log: readonly string[];
  /** Marks the seals as given in bulk, to pages that had been decided before. */
  via?: "import" | "adoption";
}

/** A proposal worked out to the byte: what is shown is what is written. */
export interface PagePlan {
  proposal: Proposal;
  shown: string;
  changes: Change[];
  /** It seals, moves or deletes a page that claims approval, which takes a person's yes. */
  needsPerson: boolean;
  /** What it does to seals and to the format that nobody asked for, to be said also where no dialog is seen. */
  sideEffects: string[];
  /** It gives or withdraws an approval. */
  approves: boolean;
}

/** What each rule that a proposal approves will stop. Throws if one cannot work. */
function previewsOf(context: Context, home: Home, { listed, updates, moves }: Proposal): Promise<string[]> {
  const pages = (listed ? [] : updates).flatMap(({ path, after, approves }) =>
    approves && after ? { page: describePage(moves?.get(path) ?? path, after), text: after } : [],
  );
  return previewRules(context, home, pages);
}

export async function planPages(context: Context, home: Home, proposal: Proposal): Promise<PagePlan> {
  const moves = proposal.moves ?? new Map<string, string>();
  const taken = [...moves].find(([from, path]) => !isRecasing(from, path) && hasFile(home, path))?.[1];
  if (taken) throw new BrainError(`${taken} exists already, and was not overwritten. Move or rename one of the two first.`);
  const { updates, loose } =
    moves.size === 0
      ? { updates: proposal.updates, loose: [] }
      : await withCatalog(home, (catalog) => withLinksRewritten(catalog, proposal.updates, moves));
  // Redacting comes first, since the seal must cover the text as it is stored.
  const redacted: PageUpdate[] = [];
  const redactions: string[] = [];
  for (const update of updates) {
    const { path, before, after, verbatim } = update;
    const redaction = verbatim || after === undefined || after === before ? undefined : await redact(after, [before ?? ""]);
    redacted.push(redaction ? { ...update, after: redaction.text } : update);
    if (redaction?.secrets) redactions.push(redactionNotice(redaction.secrets, placesIn(path, redaction.lines)));
  }
  const seals = await planSeals(context, home, redacted, { moves, via: proposal.via });

  const previews = await previewsOf(context, home, proposal);

  const shown = [...(proposal.notes ?? []), ...redactions, ...previews, ...seals.notes];
  const changes: Change[] = [];
  const vacated: string[] = [];
  let needsPerson = false;
  for (const page of seals.pages) {
    const { path, to, before, was, action, text: after } = page;
    if (to === path || isRecasing(path, to)) changes.push({ path, before, after, verbatim: true });
    else changes.push({ path: to, before: undefined, after, verbatim: true }, { path, before, after: undefined });

    needsPerson ||= action !== "none" || (was !== "none" && (to !== path || after !== before));
    if (was !== "none" && (to !== path || after === undefined || action === "unseal")) vacated.push(join(home.root, path));
    const part = !proposal.listed && (await showUpdate(home, page));
    if (part) shown.push(`\n${part}`);
  }
  if (proposal.footnotes?.length) shown.push("", ...proposal.footnotes);
  const updated = new Set(updates.map(({ path }) => path));
  const decided = new Set(updates.flatMap(({ path, approves }) => (approves ? [path] : [])));
  for (const [from, path] of moves) if (!updated.has(from) || isRecasing(from, path)) changes.push({ path, from });
  changes.push(
    ...loose,
    ...(proposal.extra ?? []),
    ...moveRequests(context, home, new Map([...moves].filter(([from]) => !decided.has(from)))),
    ...seals.changes,
    ...(await grant(vacated, "")),
    ...proposal.log.map((line) => logLine(context.now(), seals.by ? `${line}, by ${seals.by}` : line)),
  );
  return {
    proposal,
    shown: shown.join("\n").trim(),
    changes,
    needsPerson,
    approves: seals.by !== undefined,
    sideEffects: seals.notes,
  };
}

function withLinksRewritten(
  catalog: Catalog,
  updates: readonly PageUpdate[],
  moves: ReadonlyMap<string, string>,
): { updates: PageUpdate[]; loose: Change[] } {
  const relocation = relocationOf(catalog, moves);
  const rewritten = (path: string, text: string | undefined): string | undefined =>
    text && inFile(path, () => rewriteLinks(relocation, path, text));
  const all = new Map(updates.map((update) => [update.path, update]));
  for (const { path, links, seal } of catalog.pages()) {
    const hasUnlistedLinks = links.length === MAX_FOUND;
    const isAffected =
      (moves.has(path) && seal !== "none") || hasUnlistedLinks || links.some((link) => lostTarget(relocation, path, link));
    if (!isAffected || all.has(path)) continue;
    const text = readHomeFile(catalog.home, path);
    all.set(path, { path, before: text, after: text });
  }
  return {
    updates: [...all.values()].map((update) => ({ ...update, after: rewritten(update.path, update.after) })),
    // Amendments, so that a note captured meanwhile stays.
    loose: [...looseFiles(catalog.home)]
      .filter(([path, text]) => rewritten(path, text) !== text)
      .map(([path]) => ({ path, amend: (text) => rewritten(path, text), verbatim: true })),
  };
}

export async function applyPlan(context: Context, home: Home, { changes, proposal }: PagePlan): Promise<void> {
  await applyChanges(home, changes);
  if (proposal.moves?.size) await views({ ...context, homeFolder: home.root });
}

/**
 * Shows a change and applies it on the person's yes. If a file changed meanwhile, plans and asks again.
 * With `ask: "if needed"`, a change that touches nothing approved goes ahead unasked. Returns `undefined` on a no.
 */
export async function decide<Made extends Proposal>(
  context: Context,
  home: Home,
  propose: () => Made | Promise<Made>,
  ask: "always" | "if needed" | "if it approves" = "always",
): Promise<(Made & Pick<PagePlan, "sideEffects">) | undefined> {
  for (let attempt = 1; ; attempt++) {
    const proposal = await propose();
    const plan = await planPages(context, home, proposal);
    if (ask === "always" || (ask === "if needed" ? plan.needsPerson : plan.approves)) {
      const title = attempt === 1 ? proposal.title : `The text changed while you read it. ${proposal.title}`;
      if (!(await requirePerson(context, `"${proposal.title}"`).confirm(title, plan.shown))) return undefined;
    }
    try {
      await applyPlan(context, home, plan);
      return { ...proposal, sideEffects: plan.sideEffects };
    } catch (error) {
      if (!(error instanceof StaleError) || attempt === 5) throw error;
    }
  }
}

/** Has the person decide. If there is nobody to ask, or they are no approver, `wish` waits in the inbox for one who is. */
export async function decideOrRequest<Made extends Proposal>(
  context: Context,
  home: Home,
  { paths, wish }: { paths: readonly string[]; wish: string },
  propose: () => Made | Promise<Made>,
  report: (made: Made) => Outcome,
): Promise<Outcome> {
  if (!context.person) {
    await previewsOf(context, home, await propose());
    const next =
      context.actor === "person"
        ? "To decide now, run it in a terminal or pass --yes."
        : "The person can decide with /brain:review.";
    return queueRequests(context, home, paths, wish, `there is nobody to ask here, so the request is in the inbox. ${next}`);
  }
  try {
    const made = await decide(context, home, propose);
    if (!made) return declined();
    const outcome = report(made);
    return { ...outcome, text: joinLines(outcome.text, made.sideEffects) };
  } catch (error) {
    if (!(error instanceof NotApproverError)) throw error;
    return queueRequests(context, home, paths, wish, `${error.message} The request is in the inbox, for their review.`);
  }
}
