import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describePage } from "../../core/catalog/describe.ts";
import { digestOf } from "../../core/digest.ts";
import { BrainError, StaleError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { isError } from "../../core/problems.ts";
import { redact, redactionNotice } from "../../core/secrets/redact.ts";
import { joinLines } from "../../core/text.ts";
import { editableText, savedText } from "../../core/workspace/editing.ts";
import { type Done, type Draft, parentOf } from "../../core/workspace/model.ts";
import { realPath } from "../../store/disk/files.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { TRASH } from "../../store/home/local.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { decide, type Proposal } from "../approval/plan.ts";
import type { Context } from "../context.ts";
import { proposeMove } from "../moves/move.ts";
import { views } from "../sync/sync.ts";
import { contextFor } from "./consent.ts";
import { fileAt, isEditable } from "./read.ts";
import { type Act, proposeApproval } from "./review.ts";
import type { Space, Workspace } from "./workspace.ts";

const revisionOf = (text: string | undefined): string => (text === undefined ? "" : digestOf(text));

export function editablePage(workspace: Workspace, id: string): { space: Space; path: string; text: string | undefined } {
  const { space, path } = workspace.spaceOf(id);
  if (!isEditable(path)) throw new BrainError(`${id} is read-only: sources, code and generated files are not edited here.`);
  const file = join(space.home.root, path);
  // Through a link, an edit could reach a source or an approved page under another name.
  if (realPath(file) !== file) throw new BrainError(`${id} leads through a symbolic link. Edit the file that it points at.`);
  return { space, path, text: readHomeFile(space.home, path) };
}

export function readDraft(workspace: Workspace, id: string): Draft {
  const { text } = editablePage(workspace, id);
  return { text: editableText(text ?? ""), revision: revisionOf(text) };
}

/** Saves over the revision that was read, and no other. A page that claims approval is approved anew or not saved. */
export async function savePage(workspace: Workspace, input: Act & Partial<Draft>): Promise<Done> {
  const { space, path } = editablePage(workspace, input.id);
  const context = contextFor(workspace, space, input.confirmed);
  let secrets = 0;
  await decide(
    context,
    space.home,
    async () => {
      const before = readHomeFile(space.home, path);
      if (revisionOf(before) !== (input.revision ?? "")) throw new StaleError(path);
      const redaction = await redact(savedText(before ?? "", input.text ?? ""), [before ?? ""]);
      secrets = redaction.secrets;
      return proposeEdit(context, space.home, path, before, redaction.text);
    },
    "if needed",
  );
  return { message: joinLines("Saved.", redactionNotice(secrets)), id: input.id };
}

function proposeEdit(
  context: Context,
  home: Home,
  path: string,
  before: string | undefined,
  text: string,
): Proposal | Promise<Proposal> {
  const [old, page] = [describePage(path, before ?? text), describePage(path, text)];
  const error = page.problems.find(isError);
  if (error && (before === undefined || !old.problems.some(isError)))
    throw new BrainError(`Not saved. Line ${error.line}: ${error.message}`);
  const approves = page.seal !== "none" && text !== before;
  if (approves && before !== undefined && page.seal !== "valid" && classOf(page.status) !== "past")
    return proposeApproval(context, home, { path, before, text });
  return {
    title: approves ? `Approve this text of "${page.title}"?` : `Change the approved page "${old.title}"?`,
    updates: [{ path, before, after: text, approves }],
    log: text !== before && (approves || old.seal !== "none") ? [`edit: ${path} (${page.status})`] : [],
  };
}

export async function renamePage(workspace: Workspace, { id, to, confirmed }: Act & { to: string }): Promise<Done> {
  const { space, path } = editablePage(workspace, id);
  const context = contextFor(workspace, space, confirmed);
  // A bare name is a new name on the same shelf.
  const move = { from: path, to: to.includes("/") ? to : `${parentOf(path)}/${to.trim()}` };
  const made = await decide(context, space.home, () => proposeMove(context, space.home, move), "if needed");
  const moved = made?.moves.get(path);
  return { message: `It is now ${moved}, and every link is rewritten.`, id: space.prefix + moved };
}

/** Moves a note or a draft into this checkout's trash. */
export async function deletePage(workspace: Workspace, { id, revision }: Act & { revision: string }): Promise<Done> {
  const { space, path } = editablePage(workspace, id);
  const context = contextFor(workspace, space);
  const undo = randomUUID();
  await applyChanges(space.home, () => {
    const { text } = editablePage(workspace, id);
    if (text === undefined || revisionOf(text) !== revision) throw new StaleError(path);
    if (describePage(path, text).seal !== "none")
      throw new BrainError(`${id} is approved, so it is not deleted. Supersede or archive it instead.`);
    return [{ path: `${TRASH}/${undo}/${path}`, from: path }, logLine(context.now(), `delete: ${path}`)];
  });
  await views(context);
  return { message: `Deleted ${id}.`, undo };
}

export async function restorePage(workspace: Workspace, { id, undo }: Act & { undo: string }): Promise<Done> {
  const { space, path, text } = editablePage(workspace, id);
  const context = contextFor(workspace, space);
  const from = `${TRASH}/${undo}/${path}`;
  if (!/^[\da-f-]+$/.test(undo) || !hasFile(space.home, from)) throw new BrainError(`${id} is no longer in the trash.`);
  if (text !== undefined) throw new BrainError(`Another page is at ${id} now. Rename it, then undo again.`);
  await applyChanges(space.home, [{ path, from }, logLine(context.now(), `restore: ${path}`)]);
  await views(context);
  return { message: `Restored ${id}.`, id };
}

/** The file to hand to the person's editor: a page or code, never a source. */
export async function fileToEdit(workspace: Workspace, id: string): Promise<string> {
  const location = await workspace.locate(id);
  if ("space" in location) editablePage(workspace, id);
  return fileAt(id, location);
}
