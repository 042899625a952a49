import { messageOf } from "../../core/errors.ts";
import { clip, count, joinLines } from "../../core/text.ts";
import { newestNotes } from "../../store/catalog/notes.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { findPersonalHome } from "../../store/home/home.ts";
import { repositoryIndexStatus } from "../../store/repositories/code-index.ts";
import type { Context, Outcome } from "../context.ts";
import { isAttended } from "../home/personal.ts";
import { readOpenItems } from "../inbox/items.ts";

/** The personal brain's lines of the briefing. A model gets only counts: what the notes say loads on demand. */
export function personalStatus(context: Context): Promise<Outcome | undefined> {
  return aside("Personal brain", async () => {
    const home = isAttended(context) && findPersonalHome(context.env);
    if (!home) return undefined;
    const { total, notes } = await withCatalog(home, (catalog) => newestNotes(catalog, {}, 3));
    const inbox = readOpenItems(home).length;
    const text = joinLines(
      `${count(total, "note")} · ${inbox} in the inbox (${home.root})`,
      context.actor === "person" && notes.map(({ title }) => `  ${clip(title, 80)}`),
    );
    return { text, data: { home: home.root, notes: total, inbox } };
  });
}

/** The briefing's line on the index of the repository at hand. */
export function repositoryStatus({ cwd, signal }: Context, home: string | undefined): Promise<Outcome | undefined> {
  return aside("Repository index", async () => {
    const root = findRepositoryRoot(cwd);
    if (!root) return undefined;
    const status = await repositoryIndexStatus(root, signal);
    const data = { root, state: status.state };
    if (status.state === "not indexed") return root === home ? undefined : { text: "not indexed. /brain:scan builds it.", data };
    const { name, files } = status.index;
    const state = status.state === "stale" ? `stale (${status.reason}). /brain:scan refreshes it.` : "fresh";
    return { text: `${name}, ${count(files, "file")}, ${state}`, data: { ...data, files } };
  });
}

/** A labelled part of the briefing, whose failure does not take the rest with it. */
async function aside(label: string, read: () => Promise<Outcome | undefined>): Promise<Outcome | undefined> {
  const part = await read().catch((error) => ({
    text: `cannot be read (${messageOf(error)})`,
    data: { error: messageOf(error) },
  }));
  return part && { ...part, text: `${label}: ${part.text}` };
}
