import { BrainError, messageOf, UnfinishedError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { addItem, type InboxItem } from "../../core/inbox/items.ts";
import { late } from "../../core/late.ts";
import { redactionNotice } from "../../core/secrets/notice.ts";
import { clip, joinLines, oneLine } from "../../core/text.ts";
import { realPath } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, optionalHome } from "../context.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { keepable } from "../notes/text.ts";
import { checkScope } from "../pages/locate.ts";
import { keepHint, redactorFor } from "../secrets/keep.ts";
import { newItem } from "./items.ts";

export interface CaptureInput {
  note: string;
  scope?: string;
  kind?: string;
  keep_secrets?: boolean;
}

export async function capture(
  context: Context,
  { note, scope, kind = "task", keep_secrets }: CaptureInput,
): Promise<Outcome<InboxItem & { secrets: number; personal: boolean }>> {
  const { text, secrets } = await keepable(note.trim(), redactorFor(context, keep_secrets));
  try {
    const team = optionalHome(context);
    const about = scope ?? (team && (await scopeAtHand(context, team))) ?? "brain";
    const item = newItem(context, clip(oneLine(kind).toLowerCase(), 40), checkScope(about), text);
    const home = team ?? (await writablePersonalHome(context));
    const { redacted } = await applyChanges(home, [
      { ...addItem(item), verbatim: keep_secrets === true },
      logLine(context.now(), `capture: ${clip(oneLine(text), 120)} (${item.id.slice(-6)})`),
    ]);
    const report = team
      ? `Captured ${item.id} in the inbox${item.scope === "brain" ? "" : `, for the scope ${item.scope}`}.`
      : `Captured ${item.id} in the personal inbox (${home.root}).\nThere is no team home here; /brain:setup makes one.`;
    return {
      text: joinLines(report, redactionNotice(secrets, redacted), keepHint(context, secrets)),
      data: { ...item, secrets, personal: !team },
    };
  } catch (error) {
    if (error instanceof UnfinishedError) throw error;
    throw new BrainError(`${messageOf(error)}\nThe note was not saved:\n${text}`);
  }
}

/** Telling a repository's scope reads the whole home, which a note taken in the home itself need not wait for. */
async function scopeAtHand({ cwd, env }: Context, home: Home): Promise<string | undefined> {
  if (realPath(cwd) === home.root) return undefined;
  const { findRepositories } = await late(() => import("../../store/repositories/links.ts"));
  return (await findRepositories(home, cwd, env)).scope;
}
