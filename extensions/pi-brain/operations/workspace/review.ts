import { formatDiff } from "../../core/diff.ts";
import { BrainError } from "../../core/errors.ts";
import { type Done, type Preview, type Queue, referenceTo } from "../../core/workspace/model.ts";
import { readObjects } from "../../store/git/history.ts";
import type { Home } from "../../store/home/home.ts";
import { type Acceptance, type Candidate, proposeAcceptance, readCandidate } from "../approval/accept.ts";
import { decide, planPages } from "../approval/plan.ts";
import { parseRequest } from "../approval/requests.ts";
import { propose, reject, supersede } from "../approval/status-change.ts";
import { waitingPages } from "../approval/waiting.ts";
import type { Context } from "../context.ts";
import { readOpenItems } from "../inbox/items.ts";
import { tend } from "../inbox/tend.ts";
import { contextFor, questionOf } from "./consent.ts";
import { fileAt } from "./read.ts";
import type { Workspace } from "./workspace.ts";

/** What a request that changes something carries. `confirmed` is the digest of the question that the person said yes to. */
export interface Act {
  id: string;
  confirmed?: string;
}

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

/** What accepting a page would ask, so that the person reads it first and answers in one step. */
export async function previewAcceptance(workspace: Workspace, id: string): Promise<Preview> {
  const { space, path } = workspace.spaceOf(id);
  fileAt(id, { space, path });
  const context = contextFor(workspace, space);
  const candidate = readCandidate(context, space.home, path);
  const [committed] = await readObjects(space.home.root, [`HEAD:./${path}`]).catch(() => []);
  const before = committed?.toString();
  const diff =
    before !== undefined && before !== candidate.text ? { diff: formatDiff({ path, before, after: candidate.text }) } : {};
  try {
    const { proposal, shown } = await planPages(context, space.home, await proposeApproval(context, space.home, candidate));
    return { question: questionOf(proposal.title, shown), ...diff };
  } catch (error) {
    if (error instanceof BrainError)
      return { refusal: { cause: error.message, shown: `=== ${path}\n${candidate.text}` }, ...diff };
    throw error;
  }
}

export async function acceptPage(workspace: Workspace, { id, confirmed }: Act): Promise<Done> {
  const { space, path } = workspace.spaceOf(id);
  const context = contextFor(workspace, space, confirmed);
  const made = await decide(context, space.home, () =>
    proposeApproval(context, space.home, readCandidate(context, space.home, path)),
  );
  const [page] = made?.accepted ?? [];
  return { message: `Approved and sealed as ${page?.status}.`, id: space.prefix + page?.path };
}

export async function rejectPage(workspace: Workspace, { id, confirmed, reason = "" }: Act & { reason?: string }): Promise<Done> {
  const { space, path } = workspace.spaceOf(id);
  await reject(contextFor(workspace, space, confirmed), { path, reason });
  return { message: "Rejected, and kept as a precedent.", id };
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
