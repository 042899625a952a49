import { createFile, freePath } from "../../core/edits.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import {
  addTags,
  appendToNote,
  finalizeNote,
  formatNote,
  noteStem,
  noteTags,
  PERSONAL_SCOPE,
  type Source,
  sourceOf,
} from "../../core/notes/note.ts";
import { governedKind } from "../../core/pages/paths.ts";
import { joinLines, localDate, oneLine } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile } from "../../store/home/files.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { nameOfHome, writablePersonalHome } from "../home/personal.ts";
import { redactionReport, redactorFor } from "../secrets/keep.ts";
import { findNote, findShelf, noSuchNote, type Shelf } from "./shelf.ts";
import { keepable } from "./text.ts";

const MAX_TITLE_LENGTH = 200;

interface Revision {
  title: string;
  text: string;
  /** Added to the note's existing tags. */
  tags?: string[];
  scope?: string;
  keep_secrets?: boolean;
}

export async function addNote(
  context: Context,
  input: { title: string; text?: string; tags?: string[]; scope?: string; keep_secrets?: boolean },
): Promise<Outcome<{ path: string; source: Source }>> {
  if (oneLine(input.title).length > MAX_TITLE_LENGTH)
    throw new BrainError(
      `The title is over the limit of ${MAX_TITLE_LENGTH} characters. Shorten it, and put the rest in the text.`,
    );
  const redactor = redactorFor(context, input.keep_secrets);
  const [title, body] = [await keepable(input.title, redactor), await keepable(input.text ?? "", redactor)];
  const tags = noteTags({ tags: input.tags ?? [] });
  const { home, scope = PERSONAL_SCOPE }: Shelf = (await findShelf(context, input.scope)) ?? {
    home: await writablePersonalHome(context),
  };
  const now = context.now();
  const source = sourceOf(context.actor);
  const note = formatNote({ title: title.text, body: body.text, tags, source, created: localDate(now), updated: localDate(now) });
  const stem = noteStem(scope, title.text);
  let path = "";
  const { secrets, redacted } = await applyChanges(home, () => {
    path = freePath(stem, (taken) => hasFile(home, taken));
    return [{ ...createFile(path, note), verbatim: input.keep_secrets === true }, logLine(now, `note: add ${path}`)];
  });
  const text = joinLines(
    `Added ${path} to ${nameOfHome(context, home)}.`,
    path !== `${stem}.md` && `${stem}.md was there already, and is unchanged.`,
    redactionReport(context, title.secrets + body.secrets + secrets, redacted),
  );
  return { text, data: { path, source } };
}

const REVISIONS = {
  append: { change: appendToNote, report: (note: string) => `Appended to ${note}.` },
  finalize: { change: finalizeNote, report: (note: string) => `Finalized ${note}. The original words are kept below.` },
};

export const append = (context: Context, input: Revision): Promise<Outcome<{ path: string }>> => revise(context, input, "append");
export const finalize = (context: Context, input: Revision): Promise<Outcome<{ path: string }>> =>
  revise(context, input, "finalize");

async function revise(context: Context, input: Revision, action: keyof typeof REVISIONS): Promise<Outcome<{ path: string }>> {
  const { title, text, tags = [], scope, keep_secrets = false } = input;
  const { change, report } = REVISIONS[action];
  const addition = await keepable(text, redactorFor(context, keep_secrets));
  const shelf = await findShelf(context, scope);
  if (!shelf) throw noSuchNote(title);
  const { path, kind, seal } = await withCatalog(shelf.home, (catalog) => findNote(catalog, shelf.scope, title));
  if (seal !== "none" || governedKind(path, kind))
    throw new BrainError(`${path} is under approval, so it does not change as a note does. Edit the file, or add a new note.`);
  const now = context.now();
  const amend = (current: string | undefined): string => {
    if (current === undefined) throw noSuchNote(title);
    return inFile(path, () => addTags(change(current, { text: addition.text, source: sourceOf(context.actor), now }), tags));
  };
  const { redacted } = await applyChanges(shelf.home, [
    { path, amend, verbatim: keep_secrets },
    logLine(now, `note: ${action} ${path}`),
  ]);
  return {
    text: joinLines(
      report(`${path} in ${nameOfHome(context, shelf.home)}`),
      redactionReport(context, addition.secrets, redacted),
    ),
    data: { path },
  };
}
