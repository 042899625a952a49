import { basename, posix } from "node:path";
import { type Change, freePath } from "../../core/edits.ts";
import { adrKeys, noteKeys } from "../../core/import/keys.ts";
import { originalResolver } from "../../core/import/links.ts";
import { importedPage } from "../../core/import/page.ts";
import { type Imported, importedPages, isUnedited, matchEarlier } from "../../core/import/provenance.ts";
import { adrFoldersIn } from "../../core/import/recognise.ts";
import { createResolver, type Relocation, type Resolver } from "../../core/links/resolve.ts";
import { MEMORY_FILES } from "../../core/notes/memory.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { claimsApproval } from "../../core/pages/kinds.ts";
import { clip } from "../../core/text.ts";
import { allPaths } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import type { Context } from "../context.ts";
import { paced } from "../sources/target.ts";
import { placeAttachment } from "./attachments.ts";
import { type Folder, isAlwaysAttached } from "./folder.ts";
import { planMemory } from "./memory.ts";
import { linkedPaths, picturesOutside } from "./outside.ts";
import { type Reading, readAgain, readPages } from "./read.ts";

interface PlannedPage {
  from: string;
  path: string;
  /** What an earlier import wrote there, if this replaces it. */
  before: string | undefined;
  /** The new text, not yet sealed. Bytes take half the memory of a string, and can be freed at will. */
  bytes: Uint8Array<ArrayBuffer>;
  /** An ADR's status; "" for a note. */
  status: string;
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
  /** How many of the ADRs are drafts because they state no status. */
  unstated: number;
  skipped: Skipped[];
  remarks: Skipped[];
  secrets: number;
}

/** What the home holds before the import. */
interface Known {
  paths: string[];
  aliased: Entry[];
  imported: Imported[];
}

/** What the steps of planning share. They add to `plan` and to `moves`. */
interface Work {
  context: Context;
  home: Home;
  folder: Folder;
  plan: ImportPlan;
  known: Known;
  readings: Reading[];
  /** Where links led in the folder. */
  resolve: Resolver;
  /** For each file of the folder, its path in the home. */
  moves: Map<string, string>;
}

/** `unstated` is the status of an ADR that states none. */
export async function planImport(
  context: Context,
  home: Home,
  folder: Folder,
  scope: string,
  unstated: string,
): Promise<ImportPlan> {
  const isAdrs = folder.format === "adrs";
  const read = await readPages(context, folder);
  const plan: ImportPlan = {
    shelf: `wiki/${scope}/${isAdrs ? "adrs" : "notes"}`,
    pages: [],
    attachments: [],
    memory: [],
    remarks: [],
    unchanged: 0,
    unstated: 0,
    secrets: 0,
    skipped: [...folder.skipped, ...read.skipped],
  };
  const readings = folder.format === "pi-pai-lite" ? takeMemory(context, home, folder, read.readings, plan) : read.readings;
  const paths = readings.map(({ path }) => path);
  const known = await readHome(home, scope, isAdrs ? "decision" : "note");
  const others = [...folder.others, ...(await picturesOutside(folder, readings))];
  const resolve = originalResolver(folder.format, [...paths, ...others], readings);
  const work: Work = { context, home, folder, plan, known, readings, resolve, moves: new Map() };

  for (const path of isAdrs ? [] : adrFoldersIn(paths))
    plan.remarks.push({ path, cause: "Its files come as notes. To make them decisions, import this folder by itself." });

  const prefix = isAdrs ? commonFolder(paths) : "";
  const wanted = (path: string): string =>
    `${plan.shelf}/${(path.startsWith(prefix) ? path.slice(prefix.length) : path).replace(/^(?:\.\.\/)+/, "")}`;
  const earlier = matchEarlier(readings, known.imported);
  const taken = new Set<string>();
  const isTaken = (path: string): boolean => taken.has(path) || hasFile(home, path);
  for (const path of paths) {
    const to = earlier.get(path)?.path ?? freePath(wanted(path).replace(/\.\w+$/, ""), isTaken);
    work.moves.set(path, to);
    taken.add(to);
  }
  await addAttachments(work, others, wanted);
  await addPages(work, earlier, unstated);
  return plan;
}

/** Plans the memory files, and gives the other pages. */
function takeMemory(context: Context, home: Home, folder: Folder, readings: readonly Reading[], plan: ImportPlan): Reading[] {
  const others: Reading[] = [];
  const readingOf = (name: string): Reading | undefined => readings.find(({ path }) => posix.basename(path) === `${name}.md`);
  const files = new Map(MEMORY_FILES.map((name) => [readingOf(name), name]));
  for (const reading of readings) {
    const file = files.get(reading);
    const edit = file && planMemory(home, file, readAgain(folder, reading).text, context.now());
    if (!file) others.push(reading);
    else if (!edit) plan.unchanged++;
    else {
      plan.memory.push(edit);
      plan.secrets += reading.secrets;
    }
  }
  return others;
}

async function readHome(home: Home, scope: string, kind: string): Promise<Known> {
  // The personal brain may not exist yet.
  if (!hasFile(home, "wiki")) return { paths: [], aliased: [], imported: [] };
  return withCatalog(home, (catalog) => ({
    paths: allPaths(catalog),
    aliased: catalog.pages().filter(({ fields }) => fields.aliases),
    imported: importedPages(catalog.pages().filter((page) => page.scope === scope && page.kind === kind)),
  }));
}

/** `docs/adr/` for the ADRs of a repository that was named whole. */
function commonFolder(paths: readonly string[]): string {
  let folder = paths[0]?.replace(/[^/]*$/, "") ?? "";
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

async function addAttachments(work: Work, others: readonly string[], wanted: (path: string) => string): Promise<void> {
  const { context, home, folder, plan, known, readings, resolve, moves } = work;
  const linked = new Set(readings.flatMap(({ path, links }) => links.map((link) => resolve(path, link))));
  const inScope = known.paths.filter((path) => path.startsWith(`${posix.dirname(plan.shelf)}/`));
  const byName = Map.groupBy(inScope, (path) => posix.basename(path));
  const taken = new Set<string>();
  for await (const path of paced(context, "Reading attachments", others)) {
    const namesakes = byName.get(posix.basename(path)) ?? [];
    const placed =
      linked.has(path) || isAlwaysAttached(folder, path)
        ? await placeAttachment(home, folder.root, path, wanted(path), { namesakes, taken })
        : { path, cause: "It is not Markdown, and no page links to it." };
    if ("cause" in placed) {
      plan.skipped.push(placed);
      continue;
    }
    moves.set(path, placed.to);
    taken.add(placed.to);
    plan.secrets += placed.secrets;
    if (placed.change) plan.attachments.push(placed.change);
    else plan.unchanged++;
  }
}

async function addPages(work: Work, earlier: ReadonlyMap<string, Imported>, unstated: string): Promise<void> {
  const { context, home, folder, plan, readings, resolve, moves } = work;
  const relocation = relocationOf(work);
  const adrs = new Map(readings.flatMap(({ path, adr }) => (adr ? [[path, adr]] : [])));
  const decisions = adrKeys({ adrs, resolve, moves, unstated });
  for await (const reading of paced(context, "Converting", readings)) {
    const { path: from, adr } = reading;
    const previous = earlier.get(from);
    const { keys, remarks } = decisions.get(from) ?? noteKeys(reading.fields, context.actor === "person");
    const isSame = previous?.content === reading.content;
    // `--unstated` also applies to the drafts that an earlier run made without it.
    const gainsStatus = adr?.stated === "" && previous?.status === "draft" && keys.status !== "draft";
    const before = previous && (!isSame || gainsStatus) ? readHomeFile(home, previous.path) : undefined;
    if (previous && (before === undefined || !isUnedited(previous, before))) {
      if (isSame) plan.unchanged++;
      else plan.skipped.push({ path: from, cause: `Both it and ${previous.path} changed since the import. Merge them by hand.` });
      continue;
    }
    const ours = { ...keys, imported_from: `${basename(folder.root)}/${from}` };
    const { text, remark } = importedPage(readAgain(folder, reading), ours, relocation, reading);
    const status = adr ? String(keys.status) : "";
    plan.pages.push({
      from,
      path: moves.get(from) ?? from,
      before,
      bytes: new TextEncoder().encode(text),
      status,
      seals: claimsApproval(status),
    });
    plan.remarks.push(...[remark ?? [], remarks, leftBehind(work, reading)].flat().map((cause) => ({ path: from, cause })));
    plan.secrets += reading.secrets;
    if (adr?.stated === "" && status === "draft") plan.unstated++;
  }
}

/** Says which of a page's links worked where it was, and will not in the home. */
function leftBehind({ folder, moves }: Work, reading: Reading): string[] {
  const lost = linkedPaths(folder, reading).filter((path) => !moves.has(path));
  return lost.length === 0 ? [] : [`It links to what is not imported: ${clip(lost.join(", "), 200)}`];
}

function relocationOf({ known, readings, resolve, moves }: Work): Relocation {
  const moved = readings.map(({ path, fields }) => ({ path: moves.get(path) ?? path, fields }));
  return {
    moves,
    // A link to a file that is left out stays as it is.
    before: (from, link) => [resolve(from, link)].find((target) => moves.has(target ?? "")),
    after: createResolver([...known.paths, ...moves.values()], [...known.aliased, ...moved]),
  };
}
