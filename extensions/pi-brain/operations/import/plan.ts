import { basename, join, posix } from "node:path";
import { setImmediate as nextLoop } from "node:timers/promises";
import { type Change, freePath } from "../../core/edits.ts";
import { BrainError, ParseError, tryParse } from "../../core/errors.ts";
import { type Adr, readAdr } from "../../core/import/adr.ts";
import { adrKeys, type Keys, noteKeys } from "../../core/import/keys.ts";
import { originalResolver } from "../../core/import/links.ts";
import { type Original, readOriginal, titleKey, withHeaderAsText, withOurKeys } from "../../core/import/original.ts";
import { fingerprint, type Imported, importedPages, isUnedited, withImportId } from "../../core/import/provenance.ts";
import { extractLinks } from "../../core/links/extract.ts";
import type { Link } from "../../core/links/link.ts";
import { createResolver, type Resolver } from "../../core/links/resolve.ts";
import { lostTarget, type Relocation, rewriteLinks } from "../../core/links/rewrite.ts";
import { MEMORY_FILES } from "../../core/notes/memory.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { claimsApproval } from "../../core/pages/kinds.ts";
import { redact } from "../../core/secrets.ts";
import type { Fields } from "../../core/yaml/values.ts";
import { allPaths } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { type Home, hasFile, readHomeFile } from "../../store/home.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import type { Context } from "../context.ts";
import { placeAttachment } from "./attachments.ts";
import { type Folder, readPageText } from "./folder.ts";
import { planMemory } from "./memory.ts";

export interface PlannedPage {
  from: string;
  path: string;
  /** What an earlier import wrote there, if this replaces it. */
  before?: string;
  /** The new text, without its seal. Bytes take half the memory of strings, and stay off the heap. */
  bytes: Buffer;
  status: string;
  /** Its status needs a seal. */
  seals: boolean;
}

export interface ImportPlan {
  /** The folder of the home that it all goes to. */
  shelf: string;
  pages: PlannedPage[];
  attachments: Change[];
  memory: Change[];
  /** How many files the home has already. */
  unchanged: number;
  /** How many of the new ADRs state no status. */
  unstated: number;
  skipped: Skipped[];
  remarks: Skipped[];
  secrets: number;
}

/** A page after the first reading, which finds what all the others need to know of it. */
interface Reading {
  path: string;
  /** Redacted. */
  bytes: Buffer;
  fields: Fields;
  links: Link[];
  adr: Adr | undefined;
  place: string;
  content: string;
  secrets: number;
}

const MAX_MARKDOWN_BYTES = 500 * 1024 * 1024;
const MEDIA = /\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv|canvas|excalidraw|drawio)$/i;

export async function planImport(
  context: Context,
  home: Home,
  folder: Folder,
  scope: string,
  unstated: string,
): Promise<ImportPlan> {
  const shelf = `wiki/${scope}/${folder.format === "adrs" ? "adrs" : "notes"}`;
  const plan: ImportPlan = {
    shelf,
    pages: [],
    attachments: [],
    memory: [],
    unchanged: 0,
    unstated: 0,
    skipped: [...folder.skipped],
    remarks: [],
    secrets: 0,
  };
  const readings = await readPages(context, home, folder, plan);
  const known = await readHome(home, scope, folder.format === "adrs" ? "decision" : "note");
  const before = originalResolver(folder.format, [...readings.map(({ path }) => path), ...folder.others], readings);

  const prefix = folder.format === "adrs" ? commonFolder(readings.map(({ path }) => path)) : "";
  const wantedPath = (path: string): string => `${shelf}/${path.startsWith(prefix) ? path.slice(prefix.length) : path}`;
  const earlier = matchEarlier(readings, known.imported);
  const moves = placePages(home, readings, earlier, wantedPath);
  const taken = new Set(moves.values());
  const namesakes = Map.groupBy(
    known.paths.filter((path) => path.startsWith(`wiki/${scope}/`)),
    (path) => posix.basename(path),
  );
  for await (const path of paced(context, "Reading attachments", attachmentsOf(folder, readings, before, plan))) {
    const placed = await placeAttachment(home, folder.root, path, wantedPath(path), {
      namesakes: namesakes.get(posix.basename(path)) ?? [],
      taken,
    });
    if ("cause" in placed) plan.skipped.push(placed);
    else {
      moves.set(path, placed.to);
      taken.add(placed.to);
      plan.secrets += placed.secrets;
      if (placed.change) plan.attachments.push(placed.change);
      else plan.unchanged++;
    }
  }

  const moved = readings.map(({ path, fields }) => ({ path: moves.get(path) ?? path, fields }));
  const relocation: Relocation = {
    moves,
    before: (from, link) => [before(from, link)].find((target) => target !== undefined && moves.has(target)),
    after: createResolver([...known.paths, ...taken], [...known.aliased, ...moved]),
  };
  const adrs = new Map(readings.flatMap(({ path, adr }) => (adr ? [[path, adr]] : [])));
  const decisions = adrKeys({ adrs, resolve: before, moves, unstated });
  for await (const reading of paced(context, "Converting", readings)) {
    const keys = decisions.get(reading.path) ?? noteKeys(reading.fields, context.actor === "person");
    const previous = earlier.get(reading.path);
    const current = previous && previous.content !== reading.content ? readHomeFile(home, previous.path) : undefined;
    if (previous && current === undefined) plan.unchanged++;
    else if (previous && current !== undefined && !isUnedited(previous, current))
      plan.skipped.push({
        path: reading.path,
        cause: `Both it and ${previous.path} changed since the import. Merge them by hand.`,
      });
    else addPage(plan, folder, relocation, reading, keys, current);
  }
  return plan;
}

/** Goes through long work in slices, so that progress shows and a cancel is heard. */
async function* paced<Item>({ progress, signal }: Context, doing: string, items: readonly Item[]): AsyncGenerator<Item> {
  let due = 0;
  for (const [index, item] of items.entries()) {
    if (performance.now() > due) {
      progress?.(`${doing}: ${index} of ${items.length}`);
      await nextLoop();
      signal?.throwIfAborted();
      due = performance.now() + 100;
    }
    yield item;
  }
}

async function readPages(context: Context, home: Home, folder: Folder, plan: ImportPlan): Promise<Reading[]> {
  const readings: Reading[] = [];
  let size = 0;
  for await (const path of paced(context, "Reading", folder.pages)) {
    const written = readPageText(folder.root, path);
    if (typeof written !== "string") {
      plan.skipped.push(written);
      continue;
    }
    size += written.length;
    if (size > MAX_MARKDOWN_BYTES)
      throw new BrainError(`${folder.root} is over the limit of 500 MB of Markdown. Import its folders one by one.`);
    const { text: redacted, secrets } = await redact(written);
    const memoryFile = folder.format === "pi-pai-lite" && MEMORY_FILES.find((file) => path === `${file}.md`);
    if (memoryFile) {
      const edit = planMemory(home, memoryFile, redacted, context.now());
      if (edit) plan.memory.push(edit);
      else plan.unchanged++;
      plan.secrets += edit ? secrets : 0;
      continue;
    }
    const { text, page } = readOriginal(path, redacted);
    readings.push({
      path,
      bytes: Buffer.from(redacted),
      // A slice of a string keeps the whole of it alive, and a clone does not.
      ...structuredClone({ fields: page.fields, links: extractLinks(text, page) }),
      adr: folder.format === "adrs" ? readAdr(text, page.fields) : undefined,
      place: fingerprint(join(folder.root, path)),
      content: fingerprint(`${posix.basename(path)}\n${text}`),
      secrets,
    });
  }
  return readings;
}

/** The personal brain may not exist yet. */
async function readHome(
  home: Home,
  scope: string,
  kind: string,
): Promise<{ paths: string[]; aliased: Entry[]; imported: Imported[] }> {
  if (!hasFile(home, "wiki")) return { paths: [], aliased: [], imported: [] };
  return withCatalog(home, (catalog) => ({
    paths: allPaths(catalog),
    aliased: catalog.pages().filter(({ fields }) => fields.aliases),
    imported: importedPages(catalog.pages().filter((page) => page.scope === scope && page.kind === kind)),
  }));
}

/** The page that each file became before: by where the file is, else by what it says. No page stands for two files. */
function matchEarlier(readings: readonly Reading[], imported: readonly Imported[]): Map<string, Imported> {
  const matches = new Map<string, Imported>();
  const free = new Set(imported);
  for (const key of ["place", "content"] as const) {
    const candidates = Map.groupBy(free, (page) => page[key]);
    for (const reading of readings) {
      const page = matches.has(reading.path) ? undefined : candidates.get(reading[key])?.shift();
      if (!page) continue;
      matches.set(reading.path, page);
      free.delete(page);
    }
  }
  return matches;
}

function placePages(
  home: Home,
  readings: readonly Reading[],
  earlier: ReadonlyMap<string, Imported>,
  wantedPath: (path: string) => string,
): Map<string, string> {
  const taken = new Set<string>();
  const isTaken = (path: string): boolean => taken.has(path) || hasFile(home, path);
  return new Map(
    readings.map(({ path }) => {
      const to = earlier.get(path)?.path ?? freePath(wantedPath(path).replace(/\.\w+$/, ""), isTaken);
      taken.add(to);
      return [path, to];
    }),
  );
}

/** A vault comes whole. Elsewhere a file is an attachment if a page links to it or, among notes, if it is a picture or the like. */
function attachmentsOf({ format, others }: Folder, readings: readonly Reading[], resolve: Resolver, plan: ImportPlan): string[] {
  if (format === "obsidian" || others.length === 0) return others;
  const linked = new Set(readings.flatMap(({ path, links }) => links.map((link) => resolve(path, link))));
  const isAttachment = (path: string): boolean => linked.has(path) || MEDIA.test(path);
  for (const path of others) if (!isAttachment(path)) plan.skipped.push({ path, cause: "No page links to it." });
  return others.filter(isAttachment);
}

/** `docs/adr/` for the ADRs of a repository that was named whole. */
function commonFolder(paths: readonly string[]): string {
  let folder = paths[0]?.replace(/[^/]*$/, "") ?? "";
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

function addPage(
  plan: ImportPlan,
  folder: Folder,
  relocation: Relocation,
  reading: Reading,
  { keys, remarks }: Keys,
  before: string | undefined,
): void {
  const { path, links, adr } = reading;
  const convert = (original: Original): string => {
    const isRelinked = links.some((link) => lostTarget(relocation, path, link));
    const text = isRelinked ? rewriteLinks(relocation, path, original.text) : original.text;
    const ours = { ...keys, ...titleKey(original), imported_from: `${basename(folder.root)}/${path}`, import_id: undefined };
    return withImportId(withOurKeys(text, original, ours), reading.place, reading.content);
  };
  let original = readOriginal(path, reading.bytes.toString());
  let text = tryParse(() => convert(original));
  if (text instanceof ParseError) {
    original = withHeaderAsText(path, original.text);
    text = convert(original);
  }
  // The page's bytes replace the file's, so that a large vault is held only once.
  reading.bytes = Buffer.from(text);
  const status = adr ? String(keys.status) : "";
  const to = relocation.moves.get(path) ?? path;
  plan.pages.push({
    from: path,
    path: to,
    bytes: reading.bytes,
    status,
    seals: claimsApproval(status),
    ...(before !== undefined && { before }),
  });
  plan.remarks.push(...[original.remark ?? [], remarks].flat().map((cause) => ({ path, cause })));
  plan.secrets += reading.secrets;
  if (adr?.stated === "" && status === "draft") plan.unstated++;
}
