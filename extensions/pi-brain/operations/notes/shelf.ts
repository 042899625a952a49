import { BrainError } from "../../core/errors.ts";
import { wikilinkAt } from "../../core/markdown/patterns.ts";
import { PERSONAL_SCOPE } from "../../core/notes/note.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { toPosix } from "../../core/pages/paths.ts";
import { clip, firstLines, joinLines } from "../../core/text.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { notesNamed } from "../../store/catalog/notes.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Context, optionalHome } from "../context.ts";
import { personalHome } from "../home/personal.ts";

/** Where notes are kept: one scope of the team's home, or the whole personal brain. */
export interface Shelf {
  home: Home;
  scope?: string;
}

/** `undefined` while there is no personal brain. A scope must be one that the team's home has, so that no guess publishes a note. */
export async function findShelf(context: Context, typed: string | undefined): Promise<Shelf | undefined> {
  const name = typed?.trim().normalize("NFC").toLowerCase() ?? PERSONAL_SCOPE;
  if (name === PERSONAL_SCOPE) {
    const personal = personalHome(context);
    return personal && { home: personal };
  }
  const home = optionalHome(context);
  const scopes = home ? [...new Set([...(await findRepositories(home, context.cwd, context.env)).scopes, "brain"])] : [];
  const scope = scopes.find((known) => known.toLowerCase() === name);
  if (home && scope) return { home, scope };
  const cause = home ? `The team's home has no scope "${typed}", only ${scopes.join(", ")}.` : "There is no team home here.";
  throw new BrainError(`${cause} Leave the scope out for a personal note.`);
}

export const noSuchNote = (name: string): BrainError =>
  new BrainError(`No note is called "${clip(name, 100)}". Find it with list or search; a team's note needs its scope.`);

/** The one note that a title, a file name, a path or a `[[wikilink]]` means. */
export function findNote(catalog: Catalog, scope: string | undefined, typed: string): Entry {
  const name = (wikilinkAt(typed.trim())?.target ?? typed).trim().normalize("NFC");
  const inHome = `${catalog.home.root}/`;
  const [note, ...others] = notesNamed(catalog, name.startsWith(inHome) ? name.slice(inHome.length) : toPosix(name), scope);
  if (!note) throw noSuchNote(typed);
  if (others.length === 0) return note;
  const paths = [note, ...others].map(({ path }) => `- ${path}`);
  throw new BrainError(joinLines(`Several notes are called "${name}". Give the path of one:`, firstLines(paths, 10)));
}
