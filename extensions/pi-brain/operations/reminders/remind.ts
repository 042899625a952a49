import { holdsTrue, isApproved } from "../../core/approval/standing.ts";
import { isShownIn } from "../../core/gates/shown.ts";
import { amount, type Config, flag } from "../../core/home/config.ts";
import { withoutSkill } from "../../core/models/pi-messages.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { findPrecedents } from "../../core/precedents/precedents.ts";
import { bearingOf } from "../../core/reminders/bearing.ts";
import { formatReminders, type Reminder } from "../../core/reminders/format.ts";
import { isElsewhere } from "../../core/search/fusion.ts";
import { statusesOf } from "../../core/search/statuses.ts";
import { clip, oneLine } from "../../core/text.ts";
import { isIndexed, withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Hit, search } from "../../store/search/search.ts";
import type { Context } from "../context.ts";
import type { SeenPages } from "../gates/seen.ts";
import { wayTo } from "../pages/readable-paths.ts";
import { reasonFor } from "../precedents/rejections.ts";

const MAX_REMINDERS = 3;
const SEARCH = {
  kind: ["decision", "record", "constraint"],
  status: statusesOf(["approved", "rejected", "superseded"]),
  limit: 10,
  asTyped: true,
};
/** Past this, a prompt is pasted material. */
const MAX_PROMPT_LENGTH = 2000;
const MODEL_PATIENCE_MS = 1000;
/** Next to the page that bears most, one with less than this share is only on the same topic. */
const MIN_SHARE = 0.8;
/** What it adds to a page's bearing that the prompt asks for an option which it turned down. */
const ASKS_FOR_REJECTED = 0.5;

export interface Reminded {
  /** For the model, to follow the prompt. */
  text: string;
  /** One line for the person. */
  note: string;
  paths: string[];
}

/** The approved pages that bear on a prompt, each once. `seen` is all the state there is, and can be saved between processes. */
export async function remind(context: Context, home: Home, seen: SeenPages, prompt: string): Promise<Reminded | undefined> {
  const config = readConfig(home);
  const isOn = flag(config, "inject_context", true) || context.env.PI_BRAIN_EXPERIMENTAL_CONTEXT === "1";
  // A background agent was given its decisions with its task.
  if (!isOn || context.actor === "background" || !(await isIndexed(home))) return undefined;
  const bearing = await findBearing(context, home, config, withoutSkill(prompt).slice(0, MAX_PROMPT_LENGTH));

  const transcript = bearing.length > 0 ? seen.transcript() : [];
  const keyOf = ({ path }: Entry): string => `reminded ${path}`;
  // What a page turned down is news even to a model that has seen what it decides.
  const news = bearing.filter(({ page, option }) => {
    if (prompt.includes(page.path) || seen.wasSent(keyOf(page)) || transcript.some((text) => text.includes(`${page.path})`)))
      return false;
    return option !== undefined || !(seen.wasSent(page.path) || transcript.some((text) => isShownIn(text, page)));
  });
  const way = wayTo(home, context.cwd);
  const { text, amount: fitting } = formatReminders(
    news.map(
      ({ page, option }): Reminder => ({
        title: page.title,
        path: way + page.path,
        gist: page.gist,
        ...(option !== undefined && { rejection: { option, reason: reasonFor(home, page, option) } }),
      }),
    ),
  );
  const pages = news.slice(0, fitting).map(({ page }) => page);
  if (pages.length === 0) return undefined;
  const paths = pages.map(({ path }) => path);
  seen.send([...paths, ...pages.map(keyOf)]);
  return { text, note: `Reminded the agent of: ${pages.map(({ title }) => clip(oneLine(title), 50)).join("; ")}`, paths };
}

/** The pages worth a reminder, the most bearing first. `option` is what the prompt asks for that the page turned down. */
async function findBearing(
  { cwd, env }: Context,
  home: Home,
  config: Config,
  prompt: string,
): Promise<{ page: Entry; option: string | undefined }[]> {
  const { scope: near } = await findRepositories(home, cwd, env);
  const { hits, weighed } = await search(home, prompt, { ...SEARCH, near, patienceMs: MODEL_PATIENCE_MS });
  // A constraint with checks is enforced by the gates, when it matters.
  const rules = await withCatalog(home, rulesOf);
  const isEnforced = ({ kind, path }: Entry): boolean =>
    kind === "constraint" && rules.some((rule) => rule.page.path === path && rule.checks.length + rule.commands.length > 0);
  const settled = hits
    .filter((hit) => (hit.status === "rejected" ? isApproved(hit, config.approvals) : holdsTrue(hit, config.approvals)))
    .filter(
      (hit) => !isElsewhere(hit.scope, near) && !isEnforced(hit) && hit.score >= amount(config, "inject_context_min_score", 0),
    );
  const asked = new Map(findPrecedents("", prompt, settled).map(({ page, rejected }) => [page.path, rejected]));
  // A prompt that goes back to a superseded decision meets the one that replaced it.
  const withEarlier = (page: Entry): Hit[] => hits.filter(({ path, successor }) => [path, successor].includes(page.path));
  const ranked = settled
    .map((page) => ({
      page,
      option: page.status === "rejected" ? page.title : asked.get(page.path),
      bearing:
        Math.max(...withEarlier(page).map((hit) => bearingOf(weighed, hit))) + (asked.has(page.path) ? ASKS_FOR_REJECTED : 0),
    }))
    .sort((a, b) => b.bearing - a.bearing);
  const least = Math.max(1, MIN_SHARE * (ranked[0]?.bearing ?? 0));
  return ranked
    .filter(({ bearing, page }) => bearing >= (asked.has(page.path) ? 1 : least))
    .slice(0, Math.min(MAX_REMINDERS, amount(config, "inject_context_max_records", MAX_REMINDERS)));
}
