import { join, relative } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { briefly } from "../../core/pages/entry.ts";
import { toPosix } from "../../core/pages/paths.ts";
import { hasExpired } from "../../core/rules/waivers.ts";
import { count, firstLines, joinLines, localDate } from "../../core/text.ts";
import { combined, formatGoverningPage, reasonOf } from "../../core/why/why.ts";
import { exists, realPath, resolvePath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, type Repositories, scopedInAnyCheckout } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { readAsOf } from "../history/as-of.ts";
import { type PlacedFile, pagesBearingOn } from "./bearing.ts";

const MAX_LISTED = 30;
/** Found pages below these are mostly guesses, and cost a model tokens. */
const MAX_FOUND_LISTED = 5;

/** From the home, a path that is not there is asked of every repository, also of those that are not on this machine. */
function fileMeantBy(repositories: Repositories, cwd: string, typed: string): PlacedFile {
  const file = realPath(resolvePath(cwd, typed));
  const places = scopedInAnyCheckout(repositories, file);
  const [only] = places;
  if (places.length !== 1 || !only?.isHome || exists(file) || exists(join(cwd, typed.split("/", 1)[0] ?? ""))) return places;
  const holder = repositories.roots.find(({ folder }) => exists(join(folder, only.path)));
  return [{ path: only.path, folder: holder?.folder ?? only.folder, isHome: false, hasScope: () => true }];
}

/** The files of a branch, and those that are not committed yet. */
async function changedSince(context: Context, home: Home, base: string): Promise<string[]> {
  const { repositoryToCheck } = await late(() => import("../commits/checkout.ts"));
  const { branchFiles } = await late(() => import("../../store/commits/base.ts"));
  const top = await repositoryToCheck(context, home, {});
  return (await branchFiles(top, base)).map((path) => relative(context.cwd, join(top, path)));
}

interface WhyInput {
  path?: string;
  paths?: string[];
  base?: string;
  at?: string;
}

export function why(context: Context, input: WhyInput): Promise<Outcome<{ pages: object[] }>> {
  return readAsOf(context, requireHome(context), input.at, (home) => whyIn(context, home, input));
}

async function whyIn(context: Context, home: Home, input: WhyInput): Promise<Outcome<{ pages: object[] }>> {
  const given = input.paths ?? (input.path ? [input.path] : []);
  if (given.length === 0 && input.base === undefined)
    throw new BrainError("Missing the path. Usage: why <path>…, or why --base REV for a change.");
  const typed = given.map((path) => toPosix(path).replace(/^@(?![\w-]+\/)|:\d+$/g, ""));
  const paths = [...new Set([...typed, ...(input.base === undefined ? [] : await changedSince(context, home, input.base))])];
  // Where the code is, is known only for today.
  const repositories = await findRepositories(requireHome(context), context.cwd, context.env);
  const files = paths.map((path) => fileMeantBy(repositories, context.cwd, path));
  const bearing = await pagesBearingOn(home, files);
  const pages = combined(new Map(paths.map((path, index) => [path, bearing[index] ?? []]))).filter(
    ({ page }) => page.kind !== "waiver" || !hasExpired(page, home.past?.date ?? localDate(context.now())),
  );
  const data = {
    pages: pages.map(({ page, through, because, files }) => ({
      ...briefly(page),
      through,
      because,
      summary: page.gist,
      files,
      seal: page.seal,
    })),
  };

  const unknown = paths.filter((_, index) => files[index]?.length === 0);
  const remark =
    unknown.length > 0 && `${unknown[0]} is in no repository that this home knows. Add one with \`pi-brain link <scope> <dir>\`.`;
  const subject = paths.length === 1 ? paths[0] : `these ${count(paths.length, "file")}`;
  if (paths.length === 0) return { text: `Nothing has changed since ${input.base}.`, data };
  if (pages.length === 0)
    return { text: joinLines(unknown.length < paths.length && `No page governs ${subject}.`, remark), data };

  const { approvals } = readConfig(home);
  const found = pages.filter(({ through }) => through === "evidence");
  const unlisted = found.slice(MAX_FOUND_LISTED);
  const lines = pages
    .filter((page) => !unlisted.includes(page))
    .map((page) => {
      const [first, ...others] = page.files;
      const place = paths.length === 1 ? "" : `, for ${first}${others.length > 0 ? ` and ${others.length} more` : ""}`;
      return formatGoverningPage(page, approvals, reasonOf(page) + place);
    });
  const declared = pages.length - found.length;
  const title =
    declared === 0
      ? `${count(found.length, "page")} may bear on ${subject}:`
      : `${subject} ${paths.length === 1 ? "is" : "are"} governed by ${count(declared, "page")}${found.length > 0 ? `, and ${found.length} more may be relevant` : ""}:`;
  const rest = unlisted.length > 0 && `… and ${unlisted.length} on weaker evidence (--json lists all)`;
  return { text: joinLines(title, firstLines(lines, MAX_LISTED, "--json lists all"), rest, remark), data };
}
