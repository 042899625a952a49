import { basename, join, posix } from "node:path";
import { approverFault } from "../../core/approval/approvers.ts";
import { type Change, freePath } from "../../core/edits.ts";
import { adrKeys, noteKeys } from "../../core/import/keys.ts";
import { originalResolver } from "../../core/import/links.ts";
import { importedPage } from "../../core/import/page.ts";
import { contentOf, type Imported, importedPages, isUnedited, matchEarlier } from "../../core/import/provenance.ts";
import { adrFoldersIn, FORMAT_NAMES } from "../../core/import/recognise.ts";
import { createResolver, type Relocation, type Resolver } from "../../core/links/resolve.ts";
import { MEMORY_FILES } from "../../core/notes/memory.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { claimsApproval } from "../../core/pages/kinds.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import type { Place } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip } from "../../core/text.ts";
import { allPaths } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { exists, pathWithin } from "../../store/disk/files.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import { approverAt } from "../approval/seals.ts";
import type { Context } from "../context.ts";
import { paced } from "../sources/target.ts";
import { appliesToKey } from "./applies.ts";
import { placeAttachment } from "./attachments.ts";
import { type Folder, isAlwaysAttached, originOf } from "./folder.ts";
import { planMemory } from "./memory.ts";
import { linkedPaths, pathInSharedRepository, picturesOutside } from "./outside.ts";
import { type Reading, readAgain, readPages } from "./read.ts";

export interface PlannedPage {
  /** The original's path in the folder. */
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
  /** Such as "the ADR folder adr". */
  origin: string;
  /** The folder of the home that it all goes to. */
  shelf: string;
  pages: PlannedPage[];
  attachments: Change[];
  memory: Change[];
  /** How many files the home has already. */
  unchanged: number;
  /** How many of the ADRs are drafts because they state no status. */
  unstated: number;
  /** How many state none, and are taken to be in force. */
  presumed: number;
  skipped: Skipped[];
  remarks: Skipped[];
  secrets: number;
  /** Where they stand in the originals. */
  redacted: Place[];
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
  redactor: typeof redact;
  /** Where links led in the folder. */
  resolve: Resolver;
  /** For each file of the folder, its path in the home. */
  moves: Map<string, string>;
}

/** `unstated` is the status of an ADR that states none, for all of them or by its path in the folder. */
export async function planImport(
  context: Context,
  home: Home,
  folder: Folder,
  scope: string,
  unstated: string | ((path: string) => string),
  redactor = redact,
): Promise<ImportPlan> {
  const isAdrs = folder.format === "adrs";
  const read = await readPages(context, folder, redactor);
  const plan: ImportPlan = {
    origin: `the ${FORMAT_NAMES[folder.format]} ${basename(folder.root)}`,
    shelf: `wiki/${scope}/${isAdrs ? "adrs" : "notes"}`,
    pages: [],
    attachments: [],
    memory: [],
    remarks: [],
    unchanged: 0,
    unstated: 0,
    presumed: 0,
    secrets: 0,
    redacted: [],
    skipped: [...folder.skipped, ...read.skipped],
  };
  const readings = folder.format === "pi-pai-lite" ? takeMemory(context, home, folder, read.readings, plan) : read.readings;
  const paths = readings.map(({ path }) => path);
  const known = await readHome(home, scope, isAdrs ? "decision" : "note");
  const others = [...folder.others, ...(await picturesOutside(folder, readings))];
  const resolve = originalResolver(folder.format, [...paths, ...others], readings);
  const work: Work = { context, home, folder, plan, known, readings, redactor, resolve, moves: new Map() };

  for (const path of isAdrs ? [] : adrFoldersIn(paths))
    plan.remarks.push({ path, cause: "Its files come as notes. To make them decisions, import this folder by itself." });

  const prefix = isAdrs ? commonFolder(paths) : "";
  const wanted = (path: string): string =>
    `${plan.shelf}/${(path.startsWith(prefix) ? path.slice(prefix.length) : path).replace(/^(?:\.\.\/)+/, "")}`;
  const candidates = known.imported.filter((page) => !isFromElsewhere(folder, page));
  const earlier = matchEarlier(readings, candidates, commonFolder(paths));
  if (isAdrs) matchRenamed(folder, readings, candidates, earlier);
  const taken = new Set<string>();
  const isTaken = (path: string): boolean => taken.has(path) || hasFile(home, path);
  for (const path of paths) {
    const to = earlier.get(path)?.path ?? freePath(wanted(path).replace(/\.\w+$/, ""), isTaken);
    work.moves.set(path, to);
    taken.add(to);
  }
  await addAttachments(work, others, wanted);
  await addPages(work, earlier, typeof unstated === "string" ? () => unstated : unstated);
  return plan;
}

/** Whether a page's original lies in another folder of the same repository. */
function isFromElsewhere({ root, repository }: Folder, { from }: Imported): boolean {
  return repository !== undefined && pathWithin(root, join(repository, from)) === undefined && exists(join(repository, from));
}

/** Adds each file that says just what a vanished one beside it said. Otherwise a rename would put one decision in force twice. */
function matchRenamed(
  folder: Folder,
  readings: readonly Reading[],
  imported: readonly Imported[],
  matches: Map<string, Imported>,
): void {
  const matched = new Set(matches.values());
  // A teammate's copy of the folder may have another name.
  const earlierFolders = new Set([...matched].map(({ from }) => posix.dirname(from)));
  const orphans = new Set(imported.filter((page) => !matched.has(page)));
  for (const reading of readings.filter(({ path }) => !matches.has(path))) {
    const here = posix.dirname(originOf(folder, reading.path));
    const beside = [...orphans].filter(({ from }) => posix.dirname(from) === here || earlierFolders.has(posix.dirname(from)));
    const original = beside.length > 0 ? readAgain(folder, reading) : undefined;
    const page = original && beside.find(({ from, content }) => contentOf({ ...original, path: from }) === content);
    if (!page) continue;
    matches.set(reading.path, page);
    orphans.delete(page);
  }
}

function noteRedaction(plan: ImportPlan, path: string, { secrets, lines }: Reading["redaction"]): void {
  plan.secrets += secrets;
  for (const line of lines) plan.redacted.push({ path, line });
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
      noteRedaction(plan, reading.path, reading.redaction);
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
  const { context, home, folder, plan, known, readings, redactor, resolve, moves } = work;
  const linked = new Set(readings.flatMap(({ path, links, sidecar }) => [sidecar, ...links.map((link) => resolve(path, link))]));
  const inScope = known.paths.filter((path) => path.startsWith(`${posix.dirname(plan.shelf)}/`));
  const byName = Map.groupBy(inScope, (path) => posix.basename(path));
  const taken = new Set<string>();
  for await (const path of paced(context, "Reading attachments", others)) {
    const namesakes = byName.get(posix.basename(path)) ?? [];
    const placed =
      linked.has(path) || isAlwaysAttached(folder, path)
        ? await placeAttachment(home, folder.root, path, wanted(path), { namesakes, taken, redactor })
        : { path, cause: "It is not Markdown, and no page links to it." };
    if ("cause" in placed) {
      plan.skipped.push(placed);
      continue;
    }
    moves.set(path, placed.to);
    taken.add(placed.to);
    if (placed.remark) plan.remarks.push({ path, cause: placed.remark });
    if (placed.change) {
      plan.attachments.push(placed.change);
      noteRedaction(plan, path, placed.redaction);
    } else plan.unchanged++;
  }
}

async function addPages(work: Work, earlier: ReadonlyMap<string, Imported>, unstated: (path: string) => string): Promise<void> {
  const { context, home, folder, plan, readings, resolve, moves } = work;
  const relocation = relocationOf(work);
  const adrs = new Map(readings.flatMap(({ path, adr }) => (adr ? [[path, adr]] : [])));
  const decisions = adrKeys({ adrs, resolve, moves, unstated });
  const faultOf = await approverFaults(context, home);
  for await (const reading of paced(context, "Converting", readings)) {
    const { path: from, adr } = reading;
    const [path, previous] = [moves.get(from) ?? from, earlier.get(from)];
    const { keys: stated, remarks } = decisions.get(from) ?? noteKeys(reading.fields, context.actor === "person");
    const fault =
      adr && (claimsApproval(String(stated.status)) || claimsApproval(previous?.status ?? "")) ? faultOf(path) : undefined;
    const keys = fault ? { ...stated, status: "draft", confidence: "low" } : stated;
    const status = adr ? String(keys.status) : "";

    const isSame = previous?.content === reading.content || previous?.content === reading.wholeContent;
    // An ADR that states no status keeps one that `--unstated` gave it.
    const isReread = adr && status !== previous?.status && (previous?.status === "draft" || (adr.stated !== "" && !fault));
    const before = previous && (!isSame || isReread) ? readHomeFile(home, previous.path) : undefined;
    if (previous && (before === undefined || !isUnedited(previous, before))) {
      if (isSame) plan.unchanged++;
      else plan.skipped.push({ path: from, cause: mergeAdvice(previous, reading) });
      continue;
    }
    if (fault && previous && claimsApproval(previous.status)) {
      plan.skipped.push({ path: from, cause: `It has changed, and ${path} is approved. ${fault}` });
      continue;
    }
    const ours = { ...keys, ...appliesToKey(folder, reading), imported_from: originOf(folder, from) };
    const { text, remark } = importedPage(readAgain(folder, reading), ours, relocation, reading);
    plan.pages.push({ from, path, before, bytes: new TextEncoder().encode(text), status, seals: claimsApproval(status) });
    const notices = [remark, reading.encoding && `It was read as ${reading.encoding}.`, fault && `It comes as a draft. ${fault}`];
    for (const cause of [...notices, ...remarks, ...leftBehind(work, reading)])
      if (cause) plan.remarks.push({ path: from, cause });
    noteRedaction(plan, from, reading.redaction);
    if (adr?.stated === "" && stated.status === "draft") plan.unstated++;
    if (adr?.stated === "" && stated.status === "accepted") plan.presumed++;
  }
}

/** Why this person may not approve a page, if they may not. A home that is yet to be made has no approvers. */
async function approverFaults(context: Context, home: Home): Promise<(path: string) => string | undefined> {
  const signer = hasFile(home, CONFIG) ? await approverAt(context, home) : undefined;
  return (path) => signer && approverFault(signer.settings ?? {}, signer.by, path);
}

function mergeAdvice({ path, written }: Imported, { place, content }: Reading): string {
  return `Both it and ${path} changed since the import. Merge them by hand, and set the page's import_id to ${place}-${content}-${written}.`;
}

/** Says which of a page's links worked where it was, and will not in the home. */
function leftBehind({ home, folder, moves }: Work, reading: Reading): string[] {
  const lost = linkedPaths(folder, reading).filter((path) => !moves.has(path) && !pathInSharedRepository(home, folder, path));
  return lost.length === 0 ? [] : [`It links to what is not imported: ${clip(lost.join(", "), 200)}`];
}

function relocationOf({ home, folder, known, readings, resolve, moves }: Work): Relocation {
  const moved = readings.map(({ path, fields }) => ({ path: moves.get(path) ?? path, fields }));
  const targetOf = (from: string, { kind, target }: Parameters<Resolver>[1]): string =>
    kind === "markdown" && target !== "" && !target.startsWith("/")
      ? posix.join(posix.dirname(from), target).replace(/\/$/, "")
      : "";
  const staying = readings
    .flatMap(({ path, links }) => links.map((link) => targetOf(path, link)))
    .flatMap((path) => [path && pathInSharedRepository(home, folder, path)].flatMap((to) => (to ? [[path, to] as const] : [])));
  const places = new Map([...staying, ...moves]);
  return {
    moves: places,
    // A link to a file that is left out, and out of the home's reach, stays as it is.
    before: (from, link) => [resolve(from, link), targetOf(from, link)].find((target) => places.has(target ?? "")),
    after: createResolver([...known.paths, ...places.values()], [...known.aliased, ...moved]),
  };
}
