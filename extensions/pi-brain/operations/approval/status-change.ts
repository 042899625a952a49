import { acceptedStatus } from "../../core/approval/promotion.ts";
import { holdsTrue } from "../../core/approval/standing.ts";
import { describePage } from "../../core/catalog/describe.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { setFields } from "../../core/pages/frontmatter.ts";
import { canBecome, classOf, LIFECYCLE } from "../../core/pages/kinds.ts";
import { pageId, placeOf } from "../../core/pages/paths.ts";
import { joinLines, oneLine } from "../../core/text.ts";
import { listOf } from "../../core/yaml/values.ts";
import type { FieldChanges } from "../../core/yaml/write.ts";
import { lastApproved } from "../../store/approval/copies.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { planRecord } from "../pages/draft.ts";
import { readPage } from "../pages/locate.ts";
import { rememberDraft } from "../pages/own-drafts.ts";
import { accept, type Candidate, proposeAcceptance, readCandidate, requireUndecided } from "./accept.ts";
import { decideOrRequest, type Proposal } from "./plan.ts";
import { closeRequests } from "./requests.ts";
import { isTamperedWith } from "./restore.ts";

/** What giving a page another status would do. */
function proposeStatus(
  context: Context,
  home: Home,
  { path, before, text }: Candidate,
  status: string,
  more: FieldChanges = {},
): Proposal {
  const page = describePage(path, text);
  if (page.status === status && Object.keys(more).every((key) => key === "rejected_reason"))
    requireUndecided({ path, before, text });
  if (!canBecome(page.status, status)) {
    const rule = LIFECYCLE.includes(status) ? "Accept it first." : `Use one of: ${LIFECYCLE.join(", ")}.`;
    throw new BrainError(`${path} cannot go from ${page.status || "no status"} to ${status}. ${rule}`);
  }
  const after = inFile(path, () => setFields(text, { status, ...more }));
  return {
    title: `Mark "${page.title}" as ${status}?`,
    updates: [{ path, before, after, approves: true }],
    extra: closeRequests(context, home, [path], status),
    log: [`${status}: ${path}`],
  };
}

/** Rejecting an edit to an approved page must not reject the page, nor seal the edit. */
export async function proposeRejection(context: Context, home: Home, candidate: Candidate, reason = ""): Promise<Proposal> {
  const { path, text } = candidate;
  if (isTamperedWith(path, text) && (await lastApproved(home, path, text)))
    throw new BrainError(
      `${path} was approved, and has been edited since. To turn the edit down, run \`pi-brain restore ${path}\`. To withdraw the page itself, restore it and then reject it.`,
    );
  return proposeStatus(context, home, candidate, "rejected", reason ? { rejected_reason: oneLine(reason) } : {});
}

/** Asks the person, or leaves the request in the inbox if there is nobody to ask. */
async function change(
  context: Context,
  typed: string,
  wish: string,
  propose: (home: Home, page: Candidate) => Proposal | Promise<Proposal>,
): Promise<Outcome> {
  const home = requireHome(context);
  const request = { paths: [readPage(context, home, typed).path], wish };
  const plan = (): Proposal | Promise<Proposal> => propose(home, readCandidate(context, home, typed));
  return decideOrRequest(context, home, request, plan, (made) => ({
    text: joinLines(made.log.map((line) => line.replace(/^./, (first) => first.toUpperCase()))),
    data: { paths: made.updates.map(({ path }) => made.moves?.get(path) ?? path) },
  }));
}

export function reject(context: Context, { path, reason }: { path: string; reason?: string }): Promise<Outcome> {
  return change(context, path, `mark it as rejected${reason ? `: ${reason}` : ""}`, (home, page) =>
    proposeRejection(context, home, page, reason),
  );
}

export async function supersede(context: Context, input: { old: string; new: string }): Promise<Outcome> {
  const wish = `supersede it with ${readPage(context, requireHome(context), input.new).path}`;
  return change(context, input.old, wish, async (home, old) => {
    const successor = readCandidate(context, home, input.new);
    if (successor.path === old.path) throw new BrainError("A page cannot supersede itself. Name the old page, then the new one.");
    const page = describePage(successor.path, successor.text);
    if (classOf(page.status) === "past")
      throw new BrainError(`${page.path} is ${page.status}, so it cannot supersede anything. Name a draft or a page in force.`);
    const earlier = listOf(page.fields, "supersedes").filter((id) => pageId(id) !== pageId(old.path));
    const text = inFile(page.path, () =>
      setFields(successor.text, { supersedes: earlier.length === 0 ? pageId(old.path) : [...earlier, pageId(old.path)] }),
    );
    // Both are decided in one dialog, so that there is never a moment with neither in force.
    const acceptance = await proposeAcceptance(context, home, [{ ...successor, text }]);
    const retirement = proposeStatus(context, home, old, "superseded", {
      superseded_by: pageId(acceptance.accepted[0]?.path ?? page.path),
    });
    return {
      ...acceptance,
      title: `Supersede "${describePage(old.path, old.text).title}" with "${page.title}"?`,
      updates: [...acceptance.updates.filter(({ path }) => path !== old.path), ...retirement.updates],
      extra: [...(acceptance.extra ?? []), ...(retirement.extra ?? [])],
      log: [`superseded: ${old.path}, with ${acceptance.accepted[0]?.path}`],
    };
  });
}

export function deliver(context: Context, { path }: { path: string }): Promise<Outcome> {
  return change(context, path, "mark it as delivered", async (home, candidate) => {
    const page = describePage(candidate.path, candidate.text);
    if (page.kind === "constraint" || page.kind === "record" || !holdsTrue(page, readConfig(home).approvals)) {
      throw new BrainError(
        `${page.path} is not an approved ADR, PRD, bet or epic, so it cannot be delivered. A draft must be accepted first.`,
      );
    }
    const proposal = proposeStatus(context, home, candidate, "delivered");
    const hasRecord = await withCatalog(home, (catalog) =>
      graphOf(catalog).edges.some(({ kind, target }) => kind === "decided_by" && target === page.path),
    );
    if (hasRecord) return proposal;
    const record = planRecord(context, home, page);
    return {
      ...proposal,
      updates: [...proposal.updates, record],
      extra: [...(proposal.extra ?? []), ...rememberDraft(context, record)],
      log: [...proposal.log, `drafted its record: ${record.path}`],
    };
  });
}

/** Reviving a superseded or retired page takes the same checks as approving a draft. */
function revive(context: Context, path: string): Promise<Outcome> {
  return change(context, path, "mark it as accepted", (home, candidate) => {
    const text = setFields(candidate.text, {
      status: "draft",
      approved: undefined,
      rejected_reason: undefined,
      superseded_by: undefined,
    });
    return proposeAcceptance(context, home, [{ ...candidate, text }]);
  });
}

export interface ProposeInput {
  path: string;
  status?: string;
  reason?: string;
}

/** The agent's way to ask for approval, or for any other change of status. */
export function propose(context: Context, { path, status: typed, reason }: ProposeInput): Promise<Outcome> {
  const status = typed?.trim().toLowerCase();
  const found = readPage(context, requireHome(context), path);
  const page = describePage(found.path, found.text);
  const isDraft = page.seal === "none" || placeOf(page.path).suggestion;
  if (classOf(page.status) === "past" && ["in force", "done"].includes(classOf(status ?? "") ?? "")) return revive(context, path);
  if (!status || status === "approved" || status === acceptedStatus(page) || (isDraft && classOf(status) === "in force"))
    return accept(context, { paths: [path] });
  if (status === "rejected") return reject(context, { path, ...(reason && { reason }) });
  if (status === "delivered" && page.kind !== "record") return deliver(context, { path });
  if (isDraft && classOf(status) === "done" && !placeOf(page.path).suggestion)
    throw new BrainError(`${page.path} is not approved yet. Propose it without a status first.`);
  return change(context, path, `mark it as ${status}${reason ? `: ${reason}` : ""}`, (home, candidate) => ({
    ...proposeStatus(context, home, candidate, status),
    notes: reason ? [`The agent's reason: ${oneLine(reason)}`] : [],
  }));
}
