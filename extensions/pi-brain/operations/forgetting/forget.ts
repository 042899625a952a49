import { join } from "node:path";
import { approverFault } from "../../core/approval/approvers.ts";
import type { Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { forgetAgain, forgettingLine, withoutForgotten } from "../../core/forgetting/marks.ts";
import { listsOthers, loggingOf, naming, quoting } from "../../core/forgetting/quotes.ts";
import { logLine } from "../../core/home/log.ts";
import { findItem, parseInbox, type StoredItem } from "../../core/inbox/items.ts";
import { bodyOf } from "../../core/markdown/split.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { INDEX, isSource, toPosix } from "../../core/pages/paths.ts";
import { originOf } from "../../core/sources/snapshot.ts";
import { textIn } from "../../core/syntax/source.ts";
import { clip, firstLines, joinLines, oneLine, splitLines } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { grant } from "../../store/approval/grants.ts";
import { readInbox, readLog } from "../../store/branches/read.ts";
import { graphOf, resolverOf } from "../../store/catalog/links.ts";
import { removeCache, withCatalog } from "../../store/catalog/open.ts";
import { isFolder, readBytes } from "../../store/disk/files.ts";
import { dropApprovedTexts, localCopies, markDone } from "../../store/forgetting/copies.ts";
import { authorName } from "../../store/git/repository.ts";
import { committedVersions } from "../../store/history/versions.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { HARVESTS, readHarvests } from "../../store/inbox/harvests.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";
import { locate, locateByName } from "../pages/locate.ts";
import { planStatePages } from "../sync/state.ts";
import { views } from "../sync/sync.ts";
import { purgeState } from "./leftovers.ts";

const HISTORY =
  "git history still has it, as does every clone: rotate a leaked secret, and rewrite the history if it must go too.";

interface Target {
  name: string;
  what: "a source" | "a page" | "an inbox item";
  text: string;
  /** Where a source came from, by which the log also refers to it. */
  origins: string[];
  /** Where a page was before it was moved, under which the past must not show it either. */
  formerNames?: string[];
  /** The inbox items that are, or that name, the target. */
  items: StoredItem[];
  changes: Change[];
  /** The pages that link to it and the other snapshots of its origin, which are the person's to look at. */
  citing: string[];
}

/** A short path such as `README.md` may be any file, so only a URL or an absolute path counts. */
const originsOf = (entry: Entry | undefined): string[] =>
  ["source_path", "source_url"]
    .map((key) => textOf(entry?.fields ?? {}, key))
    .filter((origin) => /^(?:\/|[a-z]+:)/i.test(origin));

/** git knows of the committed moves, and the log of the others. */
async function formerNamesOf(home: Home, path: string): Promise<string[]> {
  if (isSource(path)) return [];
  const versions = await committedVersions(home, path, readBytes(join(home.root, path))?.toString());
  const names = new Set([path, ...versions.map((version) => version.path)]);
  for (const [, from = "", to = ""] of [...readLog(home).matchAll(/: move: (wiki\/.*?) to (wiki\/.*?\.md)\b/g)].reverse())
    if (names.has(to)) names.add(from);
  return [...names].slice(1);
}

async function fileTarget(home: Home, path: string, inbox: string): Promise<Target> {
  const isContent = isSource(path) || (path.startsWith("wiki/") && path !== INDEX && !path.startsWith("wiki/_state/"));
  if (!isContent || isFolder(join(home.root, path)))
    throw new BrainError(`${path} is not a source or a page. Name one file, or an inbox item's id.`);
  const { origins, citing, listing, others } = await withCatalog(home, (catalog) => {
    const entry = catalog.entry(path);
    const origins = originsOf(entry);
    const origin = entry && originOf(entry);
    const twins = origin ? catalog.sources().filter((source) => originOf(source) === origin) : [];
    const linking = graphOf(catalog).edges.filter(({ target }) => target === path);
    return {
      origins,
      citing: new Set([...linking.map(({ source }) => source), ...twins.map((twin) => twin.path)]),
      listing: catalog
        .pages()
        .filter((page) => page.links.some((link) => link.generated && resolverOf(catalog)(page.path, link) === path)),
      others: catalog.pageSummaries().filter((page) => page.path !== path),
    };
  });
  citing.delete(path);
  const lists = listing.flatMap((page) => planStatePages(home, page.scope, others).filter((change) => change.path === page.path));
  const formerNames = await formerNamesOf(home, path);
  const isItsName = (name: string): boolean => name === path || formerNames.includes(name);
  const copies = [path, ...localCopies(home, isItsName)].filter((file) => hasFile(home, file));
  // Older homes keep every page's title and the text around each link in this derived file.
  const derived = ["wiki/_state/links.json"].filter((file) => hasFile(home, file));
  const isNamed = naming([path]);
  return {
    name: path,
    what: isSource(path) ? "a source" : "a page",
    text: joinLines(copies.map((file) => bodyOf(textIn(readBytes(join(home.root, file))) ?? ""))),
    origins,
    formerNames,
    items: parseInbox(inbox).filter(({ summary, resolved = "" }) => isNamed(`${summary}\n${resolved}`)),
    changes: [
      ...[...copies, ...derived].map((file) => ({ path: file, remove: true }) as const),
      ...lists,
      ...dropApprovedTexts(home, isItsName),
      ...(await grant([join(home.root, path)], "")),
    ],
    citing: [...citing],
  };
}

function findTarget(context: Context, home: Home, typed: string): Target | Promise<Target> {
  const inbox = readInbox(home);
  const items = `${inbox}\n${readHarvests(home)}`;
  // What is named in full comes before a page whose path only ends like that.
  const path =
    locate(context, home, typed) ??
    [toPosix(typed)].find((gone) => localCopies(home, (name) => name === gone).length > 0) ??
    (parseInbox(items).some(({ id }) => id === typed) ? undefined : locateByName(context, home, typed));
  if (path) return fileTarget(home, path, inbox);
  if (typed.includes("/")) throw new BrainError(`Nothing at ${typed}. Give a path in the home, or an inbox item's id.`);
  const item = findItem(items, typed);
  return { name: item.id, what: "an inbox item", text: item.summary, origins: [], items: [item], changes: [], citing: [] };
}

/** Forgetting an approved page retires it, which only an approver may. */
async function requireApprover(home: Home, path: string): Promise<void> {
  const seal = await withCatalog(home, (catalog) => catalog.entry(path)?.seal ?? "none");
  const fault = seal !== "none" && approverFault(readConfig(home).fields, await authorName(home.root), path);
  if (fault) throw new BrainError(`${fault}, and ${path} is approved. Ask one of them to forget it.`);
}

export async function forget(context: Context, input: { target: string }): Promise<Outcome> {
  const home = requireHome(context);
  if (context.actor !== "person") throw new BrainError("Only a person can forget something. Ask them to run `pi-brain forget`.");
  const {
    name,
    what,
    text,
    origins,
    formerNames = [],
    items,
    changes,
    citing,
  } = await findTarget(context, home, input.target.trim());
  if (what === "a page") await requireApprover(home, name);
  const isFile = what !== "an inbox item";
  const isNamed = naming(isFile ? [name, ...origins] : []);
  const kept = items.filter((item) => isFile && listsOthers(item, isNamed));
  const gone = items.filter((item) => !kept.includes(item));
  const isLogged = loggingOf(gone);
  const isTrace = (line: string): boolean => isNamed(line) || isLogged(line);
  const isQuoted = quoting(text);
  const state = purgeState(home, (written) => isTrace(written) || isQuoted(written)).filter(
    ({ path }) => !changes.some((change) => change.path === path),
  );

  const logLines = splitLines(readLog(home)).filter(isTrace);
  const steps = [
    ...gone.map(({ id, summary }) => `Deletes the inbox item ${id}: ${clip(oneLine(summary), 100)}`),
    ...kept.map(({ id }) => `Takes it off the list in the inbox item ${id}`),
    ...state.map(({ path }) => `Blanks what names or quotes it in ${path}`),
    ...logLines.map((line) => `Deletes the log line ${line.trim()}`),
  ];
  const shown = joinLines(isFile && `Deletes ${name}`, steps, HISTORY);
  if (!(await requirePerson(context, "Forgetting").confirm(`Forget ${name}?`, shown))) return declined();

  await applyChanges(home, () => {
    const [inbox, log] = [readInbox(home), readLog(home)];
    const [ids, lines] = [new Set(kept.map(({ id }) => id)), splitLines(inbox)];
    const listed = parseInbox(inbox).flatMap(({ id, start, end }) => (ids.has(id) ? lines.slice(start + 1, end) : []));
    const traces = [...listed.filter(isNamed), ...splitLines(log).filter(isTrace)];
    const record = { ...logLine(context.now(), forgettingLine(name, what, gone, traces)), verbatim: true };
    const former = formerNames.map((path) => ({
      ...logLine(context.now(), forgettingLine(path, "a former name", [], [])),
      verbatim: true,
    }));
    const recorded = record.amend(log) ?? "";
    const harvests = { path: HARVESTS, amend: (text?: string) => text && withoutForgotten(text, recorded).inbox, verbatim: true };
    return [...changes, harvests, ...state, record, ...former, markDone([name, ...formerNames]), ...forgetAgain(inbox, recorded)];
  });
  removeCache(home);
  await views(context);
  const stillThere =
    citing.length > 0 && `These link to it or share its origin, and may quote it: ${firstLines(citing, 10).join(", ")}`;
  return { text: joinLines(`Forgot ${name}.`, stillThere, HISTORY), data: { forgotten: name, citing } };
}
