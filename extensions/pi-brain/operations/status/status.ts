import type { InboxItem } from "../../core/inbox/items.ts";
import { formatProblem, isError } from "../../core/problems.ts";
import { clip, count, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { readLog } from "../../store/branches/read.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { type Home, NO_HOME } from "../../store/home/home.ts";
import { interruptedChanges } from "../../store/write/journal.ts";
import { waitingPages } from "../approval/waiting.ts";
import { type Context, type Outcome, optionalHome } from "../context.ts";
import { searchState } from "../embedding/state.ts";
import { formatItemLine, readOpenHarvests, readOpenItems } from "../inbox/items.ts";
import { acknowledgeReport, detachedReport } from "../tasks/report.ts";
import { enforcementGaps } from "./enforcement.ts";
import { personalStatus, repositoryStatus } from "./nearby.ts";
import { originalProblems } from "./originals.ts";

export interface Briefing {
  org: string;
  home: string;
  pages: number;
  kinds: Record<string, number>;
  sources: number;
  /** How many items are open, how many of those are harvests, and the newest of the others. */
  inbox: number;
  harvests: number;
  newest: InboxItem[];
  /** Pages that wait for a person's approval. */
  waiting: number;
  /** The log's last line. */
  lastUpdate: string;
  /** Detached tasks that ended since the person last looked. */
  detached: string[];
  /** What keeps the config from being read, and changes that were interrupted. */
  errors: string[];
}

export async function readBriefing(home: Home): Promise<Briefing> {
  const config = readConfig(home);
  const { counts, waiting } = await withCatalog(home, (catalog) => ({
    counts: catalog.counts(),
    waiting: waitingPages(catalog, config.approvals).length,
  }));
  const total = (type: string): number => counts.reduce((sum, row) => sum + (row.type === type ? row.amount : 0), 0);
  const kinds = counts.filter(({ type }) => type === "page").sort((a, b) => b.amount - a.amount);
  const items = readOpenItems(home);
  const harvests = readOpenHarvests({ actor: "person" }, home).length;
  const log = readLog(home).slice(-20_000);
  return {
    org: clip(oneLine(config.org), 60),
    home: home.root,
    pages: total("page"),
    kinds: Object.fromEntries(kinds.map(({ kind, amount }) => [kind || "unreadable", amount])),
    sources: total("source"),
    inbox: items.length + harvests,
    harvests,
    newest: items.slice(-5).reverse(),
    waiting,
    lastUpdate: clip(
      oneLine(
        log
          .split("\n")
          .findLast((line) => /^- \d/.test(line))
          ?.slice(2) ?? "",
      ),
      120,
    ),
    detached: detachedReport(home),
    errors: [...config.problems.filter(isError).map(formatProblem), ...interruptedChanges(home.root)],
  };
}

/** `12 pages · 3 sources · 2 in the inbox · 1 to review` */
export function formatCounts({ pages, sources, inbox, harvests, waiting }: Briefing): string {
  return [
    count(pages, "page"),
    count(sources, "source"),
    `${inbox} in the inbox${harvests > 0 ? ` (${count(harvests, "harvest")} to keep or drop)` : ""}`,
    ...(waiting > 0 ? [`${waiting} to review`] : []),
  ].join(" · ");
}

export async function status(context: Context): Promise<Outcome> {
  const home = optionalHome(context);
  const [personal, repository] = await Promise.all([personalStatus(context), repositoryStatus(context, home?.root)]);
  const nearby = { personal: personal?.data ?? null, repository: repository?.data ?? null };
  if (!home) {
    return {
      text: joinLines(NO_HOME, personal?.text, repository?.text),
      data: { home: null, ...nearby },
      ...(context.actor === "person" && !personal && { exitCode: 2 }),
    };
  }
  const briefing = await readBriefing(home);
  const originals = firstLines(
    (await originalProblems(context, home)).map(({ path, message }) => `${path}: ${message}`),
    5,
    "`sync` lists all",
  );
  const gaps = [...(await enforcementGaps(context, home)), ...originals];
  const search = await searchState(home);
  const kinds = Object.entries(briefing.kinds)
    .slice(0, 12)
    .map(([kind, amount]) => `${amount} ${clip(kind, 20)}`);
  const text = joinLines(
    `${briefing.org}: ${formatCounts(briefing)}`,
    briefing.errors,
    gaps,
    `Home: ${briefing.home}`,
    kinds.length > 0 && `Pages: ${kinds.join(", ")}`,
    briefing.lastUpdate && `Last update: ${briefing.lastUpdate}`,
    search.text,
    briefing.detached,
    personal?.text,
    repository?.text,
    briefing.newest.length > 0 && "Newest open items:",
    briefing.newest.map((item) => `- ${formatItemLine(item, 100)}`),
  );
  await acknowledgeReport(context, home);
  return { text, data: { ...briefing, warnings: gaps, search: search.data, ...nearby } };
}
