import { digestOf } from "../digest.ts";
import { ParseError, tryParse } from "../errors.ts";
import type { Entry } from "../pages/entry.ts";
import { setFields } from "../pages/frontmatter.ts";
import { textOf } from "../yaml/values.ts";

/** A page from an earlier import. Its `import_id` is three fingerprints, so the page may move and no local path is committed. */
export interface Imported {
  path: string;
  status: string;
  /** Of the original's absolute path. */
  place: string;
  /** Of the original's path in its folder and its text, which find it again in another checkout. */
  content: string;
  /** Of the page as it was written, which tells whether someone has edited it. */
  written: string;
}

export function fingerprint(text: string): string {
  return digestOf(text.replaceAll("\r\n", "\n")).slice(0, 12);
}

export function withImportId(text: string, place: string, content: string): string {
  return setFields(text, { import_id: [place, content, fingerprint(text)].join("-") });
}

export function importedPages(pages: readonly Pick<Entry, "path" | "status" | "fields">[]): Imported[] {
  return pages.flatMap(({ path, status, fields }) => {
    const [place, content, written] = textOf(fields, "import_id").split("-");
    return place && content && written ? [{ path, status, place, content, written }] : [];
  });
}

export function isUnedited({ written }: Imported, text: string): boolean {
  const bare = tryParse(() => setFields(text, { import_id: undefined, approved: undefined }));
  return !(bare instanceof ParseError) && fingerprint(bare) === written;
}

/** The page that each file became before: by where the file is, else by what it says. No page stands for two files. */
export function matchEarlier(
  files: readonly Omit<Imported, "status" | "written">[],
  imported: readonly Imported[],
): Map<string, Imported> {
  const matches = new Map<string, Imported>();
  const free = new Set(imported);
  for (const key of ["place", "content"] as const) {
    const candidates = Map.groupBy(free, (page) => page[key]);
    for (const file of files) {
      const page = matches.has(file.path) ? undefined : candidates.get(file[key])?.shift();
      if (!page) continue;
      matches.set(file.path, page);
      free.delete(page);
    }
  }
  return matches;
}
