import type { Amendment } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { generatedText } from "../../core/markdown/generated.ts";
import { escapeMarkdown } from "../../core/markdown/write.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { refreshStatePage, STATE_KINDS } from "../../core/sync/state-pages.ts";
import { fill, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { privatePages } from "../../store/git/ignored.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { checkScope } from "../pages/locate.ts";

/** The pages that the team has, or will have. */
export async function listablePages(home: Home): Promise<Summary[]> {
  const hidden = await privatePages(home.root);
  return withCatalog(home, (catalog) => catalog.pageSummaries().filter(({ path }) => !hidden.has(path)));
}

/** Makes or refreshes a scope's three state pages. What people wrote around the markers stays. */
export function planStatePages(home: Home, scope: string, pages: readonly Summary[]): Amendment[] {
  const { approvals } = readConfig(home);
  return STATE_KINDS.map((kind) => {
    const path = `wiki/${scope}/${kind}.md`;
    const template = (): string => fill(readResource(home, `templates/pages/${kind}.md`), { TITLE: escapeMarkdown(scope) });
    return { path, amend: (text) => refreshStatePage(path, text ?? template(), scope, pages, approvals), verbatim: true };
  });
}

export async function state(context: Context, input: { scope?: string }): Promise<Outcome<{ written: string[] }>> {
  const home = requireHome(context);
  const scope = checkScope(input.scope ?? "org");
  if (!["org", "brain", ...readConfig(home).activeRepos].includes(scope) && !hasFile(home, `wiki/${scope}`)) {
    throw new BrainError(
      `There is no scope "${scope}". Name a folder under wiki/, or add it with \`pi-brain link ${scope} <dir>\`.`,
    );
  }
  const changes = planStatePages(home, scope, await listablePages(home));
  const { written } = await applyChanges(home, changes);
  const lines = changes.map(({ path }) => {
    if (written.includes(path)) return `Wrote ${path}.`;
    return generatedText(readHomeFile(home, path) ?? "")
      ? `${path} is up to date.`
      : `Skipped ${path}: it has no brain-state markers.`;
  });
  return { text: joinLines(lines), data: { written } };
}
