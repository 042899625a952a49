import { createResolver, type Resolver } from "../links/resolve.ts";
import type { Entry } from "../pages/entry.ts";
import { PAGE_KEYS } from "../pages/link.ts";
import { slugify } from "../text.ts";
import { type Fields, listOf } from "../yaml/values.ts";
import { numberResolver } from "./adr-references.ts";
import type { Format } from "./recognise.ts";

/** Where a link led in the folder that it comes from, by the rules of the tool that wrote it. */
export function originalResolver(
  format: Format,
  paths: readonly string[],
  pages: readonly Pick<Entry, "path" | "fields">[],
): Resolver {
  const aliased = pages.map(({ path, fields }) => ({ path, fields: { aliases: namesOf(format, fields) } }));
  const plain = createResolver(paths, aliased);
  const byNumber = format === "adrs" ? numberResolver(pages.map(({ path }) => path)) : undefined;
  return (from, link) => {
    const { kind, target } = link;
    const fromRoot = (): string | undefined => (target.startsWith(".") ? undefined : plain("", { kind: "markdown", target }));
    const byName = (name: string): string | undefined => plain(from, { kind: "wiki", target: name });
    return (
      // Obsidian takes a path from the vault's root before a file beside the note.
      (format === "obsidian" && kind === "wiki" ? fromRoot() : undefined) ??
      plain(from, link) ??
      fromRoot() ??
      // Obsidian lets Markdown links go by name too, and static sites link to the page that they will build.
      byName(target.replace(/\.html$|\/$/, "")) ??
      (format === "pi-weave" ? byName(slugify(target)) : undefined) ??
      (PAGE_KEYS.includes(kind) ? byNumber?.(from, link) : undefined)
    );
  };
}

/** Older vaults write `alias`, and put commas between the names. pi-weave links by title. */
function namesOf(format: Format, fields: Fields): string[] {
  const names = ["aliases", "alias"].flatMap((key) => listOf(fields, key));
  const split = names.length === 1 ? (names[0]?.split(",") ?? []) : [];
  return [...names, ...split.map((name) => name.trim()), ...(format === "pi-weave" ? listOf(fields, "title") : [])];
}
