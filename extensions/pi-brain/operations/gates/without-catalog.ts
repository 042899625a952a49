import { describePage } from "../../core/catalog/describe.ts";
import { isPage } from "../../core/pages/paths.ts";
import { matches } from "../../core/rules/patterns.ts";
import { nameRule, toRule } from "../../core/rules/rules.ts";
import { ancestorsOf, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { walk } from "../../store/disk/walk.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import { findHome } from "../../store/home/home.ts";
import type { Context } from "../context.ts";

/** What a write or a command would have to be held to, where there is no catalog to judge it by. It errs on the side of naming a rule. */
export function needsJudging(
  { cwd, env }: Pick<Context, "cwd" | "env">,
  { path, command }: { path: string | undefined; command: string | undefined },
): string | undefined {
  const home = findHome(cwd, env);
  if (!home) return undefined;
  const file = path === undefined ? undefined : realPath(resolvePath(cwd, path));
  if (file && /^(?:wiki\/|sources\/|log\/|\.brain\/|brain\.config)/i.test(pathWithin(home.root, file) ?? ""))
    return `${path} belongs to the brain`;
  // Without the catalog the scope's root is unknown, so any folder above the file may be it.
  const paths = file ? [...ancestorsOf(file)].flatMap((folder) => pathWithin(folder, file) || []) : [];
  for (const page of walk(`${home.root}/wiki`).map((name) => `wiki/${name}`)) {
    const text = (isPage(page) && readHomeBytes(home, page)?.toString()) || "";
    const rule = /constraint/i.test(text) ? toRule(describePage(page, text)) : undefined;
    if (!rule?.binds || !rule.must) continue;
    if (paths.some((one) => rule.constrains(one)) || (command && rule.commands.some((pattern) => matches(pattern, command))))
      return `The constraint ${nameRule(rule)} covers this`;
  }
  return undefined;
}
