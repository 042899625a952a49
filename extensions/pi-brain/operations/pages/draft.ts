import { createFile, type Edit, freePath } from "../../core/edits.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { linkTo } from "../../core/markdown/write.ts";
import { sourceOf } from "../../core/notes/note.ts";
import { type Draft, formatDraft } from "../../core/pages/draft.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { findKind, KINDS, type Kind, kindOnShelf, needsApproval } from "../../core/pages/kinds.ts";
import { pageId } from "../../core/pages/paths.ts";
import { keysOfTemplate } from "../../core/pages/template.ts";
import { RULE_KEYS } from "../../core/rules/settings.ts";
import { localDate, slugify } from "../../core/text.ts";
import { listOf } from "../../core/yaml/values.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import type { Context } from "../context.ts";

export function requireKind(name: string): Kind {
  const word = name.trim().toLowerCase();
  const kind = findKind(word) ?? kindOnShelf(word);
  if (kind && kind.name !== "meta") return kind;
  throw new BrainError(
    `There is no kind "${name}". Use one of: ${KINDS.filter((known) => known.name !== "meta")
      .map((known) => known.aliases?.[0] ?? known.name)
      .join(", ")}.`,
  );
}

/** The first free name for a draft, or the first that `isReusable` allows. */
export function pathFor(
  home: Home,
  scope: string,
  { kind, title, suggestion }: Draft,
  isReusable = (_path: string) => false,
): string {
  if (kind.layer === "view") {
    const path = `wiki/${scope}/${kind.name === "project" ? "index" : kind.name}.md`;
    if (hasFile(home, path)) throw new BrainError(`${path} exists already. Edit it instead.`);
    return path;
  }
  const shelf = suggestion && !kind.shelf?.startsWith("ai-suggestions") ? `ai-suggestions/${kind.shelf ?? ""}` : kind.shelf;
  const stem = `wiki/${scope}/${shelf ?? ""}/${slugify(title) || "untitled"}`.replace(/\/+/g, "/");
  // A suggestion also needs its name on the shelf that it will move to.
  return freePath(
    stem,
    (path) => (hasFile(home, path) || hasFile(home, path.replace("/ai-suggestions/", "/"))) && !isReusable(path),
  );
}

export const templateOf = (home: Home, kind: Kind): string => readResource(home, `templates/pages/${kind.template}.md`);

/** The header keys that an author may set on a kind of page. */
export function keysOf(home: Home, kind: Kind): string[] {
  const own =
    kind.name === "constraint"
      ? [...RULE_KEYS, "examples"]
      : needsApproval(kind)
        ? ["applies_to", "authorizes", "supersedes"]
        : [];
  return [...new Set([...keysOfTemplate(templateOf(home, kind)), ...own, "related", "sources"])];
}

/** A new page on its shelf, under a name that is free. */
export function planDraft(
  context: Context,
  home: Home,
  scope: string,
  draft: Draft,
  path = pathFor(home, scope, draft),
): Edit & { after: string } {
  const template = templateOf(home, draft.kind);
  const source = draft.kind.name === "note" && { source: sourceOf(context.actor) };
  const after = inFile(path, () =>
    formatDraft(template, { ...draft, fields: { ...draft.fields, ...source, created: localDate(context.now()) } }),
  );
  return { ...createFile(path, after), after };
}

/** The draft record of a delivered commitment. */
export function planRecord(context: Context, home: Home, commitment: Entry): Edit {
  const authorized = listOf(commitment.fields, "authorizes");
  const fields = { decided_by: pageId(commitment.path), ...(authorized.length > 0 && { implemented_in: authorized }) };
  const scope = commitment.scope || "org";
  const origin = `What was delivered under ${linkTo(`wiki/${scope}/records/page.md`, commitment)}.`;
  return planDraft(context, home, scope, {
    kind: requireKind("record"),
    title: commitment.title.replace(/^(?:ADR|PRD|Bet|Epic) [—–-] /, ""),
    context: origin,
    fields,
    suggestion: false,
  });
}
