import { describePage } from "../../core/catalog/describe.ts";
import { BrainError, StaleError } from "../../core/errors.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { isError, warningAt } from "../../core/problems.ts";
import { placesIn, redactionNotice } from "../../core/secrets/notice.ts";
import type { Redaction } from "../../core/secrets/redact.ts";
import { joinLines } from "../../core/text.ts";
import { savedText } from "../../core/workspace/editing.ts";
import type { Checked, Done, Draft, Stored } from "../../core/workspace/model.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { trashText } from "../../store/workspace/trash.ts";
import { followPage, rebased, storedOf } from "../../store/workspace/unsaved.ts";
import { decide, type Proposal } from "../approval/plan.ts";
import type { Context } from "../context.ts";
import { redactUnlessKept } from "../secrets/keep.ts";
import { type Act, contextFor, questionOf, Unanswered } from "./consent.ts";
import { settleDraft } from "./drafts.ts";
import { type Display, editablePage, fileAt, homeSurroundings } from "./read.ts";
import { proposeApproval } from "./review.ts";
import type { Workspace } from "./workspace.ts";

export function readStored(workspace: Workspace, id: string): Stored {
  return storedOf(editablePage(workspace, id).text);
}

/** What `sync` would say of a text that is not saved yet, and its preview. */
export function checkText(workspace: Workspace, { id, text }: { id: string; text: string }, display: Display): Promise<Checked> {
  const { space, path } = editablePage(workspace, id);
  const { problems, links } = describePage(path, text);
  return withCatalog(space.home, (catalog) => {
    const around = homeSurroundings(catalog, space, display);
    const dead = links.filter((link) => !around.locate(id, link));
    return {
      problems: [...problems, ...dead.map(({ line, target }) => warningAt(path, line, `Nothing is at ${target}.`))],
      html: display.markdown(id, text, around),
    };
  });
}

export interface Saving extends Act, Draft {
  /** The person's answer about secrets in the text. */
  secrets?: "keep" | "redact" | undefined;
  /** The person settled a conflict, so the file as it is goes to the trash first. */
  overwrites?: boolean | undefined;
}

/** Asks before anything that was typed is redacted. */
async function withSecretsSettled(
  context: Context,
  typed: string,
  before: string,
  answer: Saving["secrets"],
): Promise<Redaction> {
  const redaction = await redactUnlessKept(context, typed, { keep: answer === "keep", known: [before] });
  if (redaction.secrets === 0 || answer === "redact") return redaction;
  const redacted = redaction.text.split(/\r?\n/);
  const lines = typed
    .split(/\r?\n/)
    .flatMap((line, at) => (line === redacted[at] ? [] : [`@@ line ${at + 1}`, `-${line}`, `+${redacted[at]}`]));
  throw new Unanswered({ ...questionOf("This looks like a secret", joinLines(lines)), aboutSecrets: true });
}

/** Saves a draft on top of what the file holds now, wherever it has moved. A page that claims approval is approved anew or not saved. */
export async function savePage(workspace: Workspace, input: Saving): Promise<Done> {
  const { space, path: typedAt } = editablePage(workspace, input.id);
  const { home, prefix } = space;
  const followed = input.revision === "" ? typedAt : await followPage(home, { ...input, path: typedAt });
  const { path } = editablePage(workspace, prefix + followed);
  const context = contextFor(workspace, space, input.confirmed);
  let [replaced, notice] = [storedOf(undefined), ""];
  const propose = async (): Promise<Proposal> => {
    const before = readHomeFile(home, path);
    replaced = storedOf(before);
    const merged = rebased(input, replaced);
    if (merged === undefined) throw new StaleError(path);
    const settled = await withSecretsSettled(context, savedText(before ?? "", merged), before ?? "", input.secrets);
    notice = redactionNotice(settled.secrets, placesIn(path, settled.lines));
    const proposal = await proposeEdit(context, home, path, before, settled.text);
    return { ...proposal, updates: proposal.updates.map((update) => ({ ...update, verbatim: true })) };
  };
  const made = await decide(context, home, propose, "if needed");
  settleDraft(workspace, input);

  const id = prefix + (made?.moves?.get(path) ?? path);
  const saved = readStored(workspace, id);
  const undo =
    input.overwrites && trashText(home, { ...saved, base: saved.text, text: replaced.text, path, tab: "", at: input.at });
  const how = replaced.revision === input.revision ? "Saved" : "Saved, together with the changes on disk";
  const message = joinLines(`${how}${id === input.id ? "" : `, at ${id}`}.`, notice);
  return { message, id, saved, ...(undo && { undo }) };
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

/** The file to hand to the person's editor: a page or code, never a source. */
export async function fileToEdit(workspace: Workspace, id: string): Promise<string> {
  const location = await workspace.locate(id);
  if ("space" in location) editablePage(workspace, id);
  return fileAt(id, location);
}
