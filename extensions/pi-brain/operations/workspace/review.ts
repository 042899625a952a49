import { formatDiff } from "../../core/diff.ts";
import { BrainError } from "../../core/errors.ts";
import { type Done, type Preview, type Queue, referenceTo } from "../../core/workspace/model.ts";
import { readObjects } from "../../store/git/history.ts";
import type { Home } from "../../store/home/home.ts";
import {
  type Acceptance,
  type Candidate,
  DecidedError,
  proposeAcceptance,
  readCandidate,
  reportOf,
  requireUndecided,
} from "../approval/accept.ts";
import { decideOrRequest, planPages } from "../approval/plan.ts";
import { parseRequest } from "../approval/requests.ts";
import { restore } from "../approval/restore.ts";
import { readUndecided } from "../approval/review.ts";
import { propose, reject, supersede } from "../approval/status-change.ts";
import { waitingPages } from "../approval/waiting.ts";
import type { Context } from "../context.ts";
import { readOpenItems } from "../inbox/items.ts";
import { tend } from "../inbox/tend.ts";
import { type Act, contextFor, questionOf } from "./consent.ts";
import { fileAt } from "./read.ts";
import type { Workspace } from "./workspace.ts";

export async function readQueue(workspace: Workspace): Promise<Queue> {
  const homes = await workspace.readAll((catalog, { approvals, byPath, home, prefix }) => ({
    waiting: waitingPages(catalog, approvals).flatMap(({ path }) => byPath.get(path) ?? []),
    inbox: readOpenItems(home).map((item) => {
      const { id, date, kind, scope, summary } = item;
      const about = byPath.get(parseRequest(item)?.path ?? "")?.id;
      return { id: prefix + id, date, kind, scope, summary, ...(about && { about }) };
    }),
  }));
  return {
    waiting: homes.flatMap(({ waiting }) => waiting.map((node) => referenceTo(node))),
    inbox: homes.flatMap(({ inbox }) => inbox),
  };
}

/** All advice goes above the page, in a box of its own. Below, it would pass for part of the text that is sealed. */
export async function proposeApproval(context: Context, home: Home, candidate: Candidate): Promise<Acceptance> {
  const { notes = [], footnotes = [], ...acceptance } = await proposeAcceptance(context, home, [candidate]);
  return { ...acceptance, notes: [...notes, ...footnotes] };
}

function proposeAsSaved(context: Context, home: Home, path: string): Promise<Acceptance> {
  return proposeApproval(context, home, requireUndecided(readCandidate(context, home, path)));
}

/** What accepting a page would ask, so that the person reads it first and answers in one step. */
export async function previewAcceptance(workspace: Workspace, id: string): Promise<Preview> {
  const { space, path } = workspace.spaceOf(id);
  fileAt(id, { space, path });
  const context = contextFor(workspace, space);
  const candidate = readCandidate(context, space.home, path);
  const { last, changes, choices } = await readUndecided(space.home, candidate);
  // A page that was approved before is compared with that text, in the question itself.
  const [committed] = last ? [] : await readObjects(space.home.root, [`HEAD:./${path}`]).catch(() => []);
  const before = committed?.toString() ?? candidate.text;
  const diff = before === candidate.text ? {} : { diff: formatDiff({ path, before, after: candidate.text }) };
  try {
    const acceptance = await proposeAsSaved(context, space.home, path);
    const { shown } = await planPages(context, space.home, acceptance);
    return { question: questionOf(acceptance.title, shown), warnings: acceptance.warnings, choices, ...diff };
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    const whole = `=== ${path}\n${candidate.text}`;
    if (error instanceof DecidedError)
      return { refusal: { cause: error.message, shown: whole }, choices: { reject: false, restore: false } };
    return { refusal: { cause: error.message, shown: changes ?? whole }, choices, ...diff };
  }
}

/** Puts back the text that was last approved. The edit is kept aside. */
export async function revertPage(workspace: Workspace, { id, confirmed }: Act): Promise<Done> {
  const { space, path } = workspace.spaceOf(id);
  return { message: (await restore(contextFor(workspace, space, confirmed), { path })).text, id };
}

export async function acceptPage(workspace: Workspace, { id, confirmed }: Act): Promise<Done> {
  const { space, path } = workspace.spaceOf(id);
  const context = contextFor(workspace, space, confirmed);
  const { text, data, exitCode } = await decideOrRequest(
    context,
    space.home,
    { paths: [path], wish: "approve" },
    () => proposeAsSaved(context, space.home, path),
    ({ accepted: [page] }) => ({
      text: page?.kept ? reportOf(page) : `Approved and sealed as ${page?.status}.`,
      data: { ...page },
    }),
  );
  if (exitCode) throw new BrainError(text);
  return { message: text, id: space.prefix + ("path" in data ? data.path : path) };
}

export async function rejectPage(workspace: Workspace, { id, confirmed, reason = "" }: Act & { reason?: string }): Promise<Done> {
  const { space, path } = workspace.spaceOf(id);
  if (reason.trim() === "") throw new BrainError("Type why it is rejected, for whoever proposes it again.");
  const context = contextFor(workspace, space, confirmed);
  requireUndecided(readCandidate(context, space.home, path));
  return { message: (await reject(context, { path, reason })).text, id };
}

/** Does what an agent asked for while nobody was there, such as to retire a constraint. */
export async function grantRequest(workspace: Workspace, { id, confirmed }: Act): Promise<Done> {
  const { space, path: itemId } = workspace.spaceOf(id);
  const context = contextFor(workspace, space, confirmed);
  const item = readOpenItems(space.home).find((open) => open.id === itemId);
  const request = item && parseRequest(item);
  if (!request) throw new BrainError(`${id} is no open request. Someone may have decided it already.`);
  const { path, successor } = request;
  return { message: (await (successor ? supersede(context, { old: path, new: successor }) : propose(context, request))).text };
}

export async function resolveInboxItem(workspace: Workspace, { id, outcome = "" }: Act & { outcome?: string }): Promise<Done> {
  const { space, path } = workspace.spaceOf(id);
  return { message: (await tend(contextFor(workspace, space), { id: path, outcome })).text };
}
