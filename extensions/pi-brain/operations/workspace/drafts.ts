import { redact } from "../../core/secrets/redact.ts";
import type { Done, Draft } from "../../core/workspace/model.ts";
import { storeDraft } from "../../store/workspace/drafts.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { editablePage } from "./edit.ts";
import type { Workspace } from "./workspace.ts";

/** Keeps unsaved text in the checkout, since a browser's storage is by port and every server has a new one. */
export async function keepDraft(
  workspace: Workspace,
  { id, text = "", revision = "" }: { id: string } & Partial<Draft>,
): Promise<Done> {
  const { space, path, text: stored = "" } = editablePage(workspace, id);
  await applyChanges(space.home, [storeDraft(path, { text: (await redact(text, [stored])).text, revision })]);
  return { message: "Kept." };
}

export async function discardDraft(workspace: Workspace, { id }: { id: string }): Promise<Done> {
  const { space, path } = editablePage(workspace, id);
  await applyChanges(space.home, [storeDraft(path, undefined)]);
  return { message: "Discarded." };
}
