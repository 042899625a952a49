import { basename } from "node:path";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

const MAX_LISTED = 200;

export async function projects(context: Context): Promise<Outcome> {
  const home = requireHome(context);
  const { folders } = await findRepositories(home, context.cwd, context.env);
  const scopes = [...new Set(readConfig(home).activeRepos.map((entry) => basename(entry)))];
  const listed = await withCatalog(home, (catalog) =>
    scopes.map((scope) => {
      const { title = scope, status = "", confidence = "", fields = {} } = catalog.entry(`wiki/${scope}/index.md`) ?? {};
      return { scope, title, status, confidence, url: textOf(fields, "repo_url"), folder: folders.get(scope) ?? null };
    }),
  );
  const lines = listed.map(({ scope, title, status, confidence, url, folder }) => {
    const page = status ? `[${status}, confidence ${confidence}]` : "[no project page]";
    return `- ${scope} ${page}${title === scope ? "" : ` ${title}`}: ${folder ?? `not on this machine${url && `, ${url}`}`}`;
  });
  const text =
    listed.length === 0
      ? "No projects yet. Add one with `ingest-repo <path-or-url>`."
      : joinLines(count(listed.length, "project"), firstLines(lines, MAX_LISTED));
  return { text, data: { projects: listed } };
}
