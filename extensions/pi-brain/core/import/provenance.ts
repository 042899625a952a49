import { posix } from "node:path";
import { digestOf } from "../digest.ts";
import { ParseError, tryParse } from "../errors.ts";
import { splitPage } from "../markdown/split.ts";
import type { Entry } from "../pages/entry.ts";
import { setFields } from "../pages/frontmatter.ts";
import { withLineEndsOf } from "../text.ts";
import { textOf } from "../yaml/values.ts";
import type { Original } from "./original.ts";

/** A page from an earlier import. Its `import_id` is three fingerprints, so the page may move and no local path is committed. */
export interface Imported {
  path: string;
  status: string;
  /** The original's path from the root of its repository, or else from the name of its folder on. */
  from: string;
  /** Of the original's absolute path. */
  place: string;
  /** Of the original's name and its text, which find it again in another checkout. */
  content: string;
  /** Of the page as it was written, which tells whether someone has edited it. */
  written: string;
}

export function fingerprint(text: string): string {
  return digestOf(text.replaceAll("\r\n", "\n")).slice(0, 12);
}

export function contentOf({ path, text, sidecar }: Pick<Original, "path" | "text" | "sidecar">): string {
  return fingerprint(`${posix.basename(path)}\n${text}${sidecar?.text ?? ""}`);
}

export function withImportId(text: string, place: string, content: string): string {
  const id = [place, content, fingerprint(text)].join("-");
  // Where the header ends in a plain line, one more is added without a second pass of the YAML library.
  const end = splitPage(text).header?.end ?? 0;
  if (!/\nimported_from: .*\r?\n$/.test(text.slice(0, end))) return setFields(text, { import_id: id });
  return text.slice(0, end) + withLineEndsOf(text, `import_id: ${id}\n`) + text.slice(end);
}

export function importedPages(pages: readonly Pick<Entry, "path" | "status" | "fields">[]): Imported[] {
  return pages.flatMap(({ path, status, fields }) => {
    const [place, content, written] = textOf(fields, "import_id").split("-");
    return place && content && written ? [{ path, status, from: textOf(fields, "imported_from"), place, content, written }] : [];
  });
}

export function isUnedited({ written }: Imported, text: string): boolean {
  const bare = tryParse(() => setFields(text, { import_id: undefined, approved: undefined }));
  return !(bare instanceof ParseError) && fingerprint(bare) === written;
}

type Arriving = Pick<Imported, "path" | "place" | "content">;

/**
 * The page that each file became before: by where the file is, else by its name in another copy of the same folder,
 * else by what it says. No page stands for two files. `shared` is the start that all of the files' paths have.
 */
export function matchEarlier(files: readonly Arriving[], imported: readonly Imported[], shared: string): Map<string, Imported> {
  const nameOf = ({ path }: Arriving): string => path.slice(shared.length);
  const folder = earlierFolder(new Set(files.map(nameOf)), imported);
  const keys: [keyof Imported, (file: Arriving) => string | undefined][] = [
    ["place", ({ place }) => place],
    ["from", (file) => (folder === undefined ? undefined : folder + nameOf(file))],
    ["content", ({ content }) => content],
  ];
  const matches = new Map<string, Imported>();
  const free = new Set(imported);
  for (const [key, keyOf] of keys) {
    const candidates: Map<unknown, Imported[]> = Map.groupBy(free, (page) => page[key]);
    for (const file of files) {
      const page = matches.has(file.path) ? undefined : candidates.get(keyOf(file))?.shift();
      if (!page) continue;
      matches.set(file.path, page);
      free.delete(page);
    }
  }
  return matches;
}

/**
 * What these files' folder was called in an earlier import. Unrelated folders share a name or two, such as
 * `0001-record-architecture-decisions.md`, so most of what came from it has to be here.
 */
function earlierFolder(names: ReadonlySet<string>, imported: readonly Imported[]): string | undefined {
  const folders = new Map<string, { all: number; here: number }>();
  for (const { from } of imported) {
    for (const { index } of from.matchAll(/^|(?<=\/)/g)) {
      const { all = 0, here = 0 } = folders.get(from.slice(0, index)) ?? {};
      folders.set(from.slice(0, index), { all: all + 1, here: here + Number(names.has(from.slice(index))) });
    }
  }
  return [...folders].filter(([, { all, here }]) => here * 2 > all).sort(([, a], [, b]) => b.here - a.here)[0]?.[0];
}
