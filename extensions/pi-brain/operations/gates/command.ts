import { commandGuards, nameRule } from "../../core/rules/rules.ts";
import { joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";

/** Why a shell command may not run, if it may not. */
export async function gateCommand(context: Context, home: Home, command: string): Promise<string | undefined> {
  const { roots, project } = await findRepositories(home, context.cwd, context.env);
  // From the home, a command can reach any scope's code with a `cd`.
  const here =
    project === undefined ? [{ isHome: true, hasScope: () => true }] : roots.filter(({ folder }) => folder === project);
  const guards = commandGuards(await withCatalog(home, rulesOf), here, command);
  if (guards.length === 0) return undefined;
  const reasons = guards.map(
    (rule) => `Under the constraint ${nameRule(rule)}, this command runs only on the person's yes. ${rule.page.gist}`,
  );
  if (!context.person)
    return joinLines(reasons, "There is nobody to ask here. Leave it for them to run, and note it with brain_capture.");
  const agreed = await context.person.confirm("Let the agent run this command?", joinLines(reasons, `\n${command}`));
  return agreed ? undefined : joinLines(reasons, "The person said no. Ask them how to go on.");
}
