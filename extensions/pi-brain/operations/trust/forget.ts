import { statSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { findItem, parseInbox, removeItem, type StoredItem } from "../../core/inbox.ts";
import { logLine } from "../../core/log.ts";
import { INBOX, INDEX, isSource, LOG } from "../../core/pages/paths.ts";
import { clip, firstLines, joinLines, oneLine, splitLines } from "../../core/text.ts";
import { forgottenMark } from "../../core/trust/commit.ts";
import { textOf } from "../../core/yaml/values.ts";
import { graphOf, resolverOf } from "../../store/catalog/links.ts";
import { removeCache, withCatalog } from "../../store/catalog/open.ts";
import { grant } from "../../store/grants.ts";
import { type Home, hasFile, readHomeFile } from "../../store/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";
import { locate } from "../pages/locate.ts";
import { planStatePages } from "../sync/state.ts";
import { views } from "../sync/sync.ts";

const HISTORY =
  "git history still has it, as does every clone: rotate a leaked secret, and rewrite the history if it must go too.";

interface Target {
  name: string;
  /** Texts by which the log and the inbox refer to it. */
  traces: string[];
  changes: Change[];
  /** Pages that will still link to it. */
  citing: string[];
}

function itemTraces({ id, summary }: StoredItem): string[] {
  return [id, `(${id.slice(-6)})`, `capture: ${oneLine(summary).slice(0, 100)}`];
}

async function fileTarget(home: Home, path: string): Promise<Target> {
  const isContent = isSource(path) || (path.startsWith("wiki/") && path !== INDEX && !path.startsWith("wiki/_state/"));
  if (!isContent || !statSync(join(home.root, path)).isFile())
    throw new BrainError(`${path} is not a source or a page. Name one file, or an inbox item's id.`);
  const { entry, citing, listing, others } = await withCatalog(home, (catalog) => ({
    entry: catalog.entry(path),
    citing: graphOf(catalog)
      .edges.filter(({ target }) => target === path)
      .map(({ source }) => source),
    listing: catalog
      .pages()
      .filter((page) => page.links.some((link) => link.generated && resolverOf(catalog)(page.path, link) === path)),
    others: catalog.pageSummaries().filter((page) => page.path !== path),
  }));
  const origins = ["source_path", "source_url"]
    .map((key) => textOf(entry?.fields ?? {}, key))
    .filter((origin) => origin.length > 5);
  const lists = listing.flatMap((page) => planStatePages(home, page.scope, others).filter((change) => change.path === page.path));
  // Older homes keep every page's title and the text around each link in this derived file.
  const derived = ["wiki/_state/links.json"].filter((file) => hasFile(home, file));
  const removals = [path, ...derived].map((file) => ({ path: file, remove: true }) as const);
  return {
    name: path,
    traces: [path, ...origins],
    changes: [...removals, ...lists, ...(await grant([join(home.root, path)], ""))],
    citing: [...new Set(citing)],
  };
}

export async function forget(context: Context, input: { target: string }): Promise<Outcome> {
  const home = requireHome(context);
  if (context.actor !== "person") throw new BrainError("Only a person can forget something. Ask them to run `pi-brain forget`.");
  const inbox = readHomeFile(home, INBOX) ?? "";
  const path = locate(context, home, input.target);
  if (!path && input.target.includes("/"))
    throw new BrainError(`Nothing at ${input.target}. Give a path in the home, or an inbox item's id.`);
  const named = path ? undefined : findItem(inbox, input.target.trim());
  const target = path ? await fileTarget(home, path) : { name: named?.id ?? "", traces: [], changes: [], citing: [] };

  const mentions = (text: string, traces: readonly string[]): boolean => traces.some((trace) => text.includes(trace));
  const items = named
    ? [named]
    : parseInbox(inbox).filter(({ summary, resolved = "" }) => mentions(summary + resolved, target.traces));
  const traces = [...target.traces, ...items.flatMap(itemTraces)];
  const purged = splitLines(readHomeFile(home, LOG) ?? "").filter((line) => mentions(line, traces));
  const shown = joinLines(
    path && `Deletes ${path}`,
    items.map(({ id, summary }) => `Deletes the inbox item ${id}: ${clip(oneLine(summary), 100)}`),
    firstLines(
      purged.map((line) => `Deletes the log line ${line.trim()}`),
      20,
    ),
    HISTORY,
  );
  if (!(await requirePerson(context, "Forgetting").confirm(`Forget ${target.name}?`, shown))) return declined();

  const ids = new Set(items.map(({ id }) => id));
  await applyChanges(home, [
    ...target.changes,
    // From the last item up, so that the lines of the others stay where they are.
    {
      path: INBOX,
      amend: (text) =>
        text &&
        parseInbox(text)
          .filter(({ id }) => ids.has(id))
          .reduceRight(removeItem, text),
      verbatim: true,
    },
    {
      path: LOG,
      amend: (text) =>
        text &&
        splitLines(text)
          .filter((line) => !mentions(line, traces))
          .join(""),
      verbatim: true,
    },
    logLine(
      context.now(),
      `${forgottenMark(target.name)} (${named ? "an inbox item" : isSource(target.name) ? "a source" : "a page"})`,
    ),
  ]);
  removeCache(home);
  await views(context);
  const stillCiting =
    target.citing.length > 0 && `These pages still link to it, and may quote it: ${firstLines(target.citing, 10).join(", ")}`;
  return {
    text: joinLines(`Forgot ${target.name}.`, stillCiting, HISTORY),
    data: { forgotten: target.name, citing: target.citing },
  };
}
