import { BrainError } from "../../core/errors.ts";
import { joinLines } from "../../core/text.ts";
import { findHook, writeHook } from "../../store/commits/hook.ts";
import { repositoryRoot } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { checkedFolder, findRepositories } from "../../store/repositories/links.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

export async function installHook(context: Context): Promise<Outcome> {
  const home = requireHome(context);
  return installHookIn(home, checkedFolder(home, await findRepositories(home, context.cwd, context.env), context.env));
}

export async function installHookIn(home: Home, folder: string): Promise<Outcome<{ hook: string }>> {
  const top = await repositoryRoot(folder);
  if (!top) throw new BrainError(`${folder} is not in a git repository. Run \`git init\` there first.`);
  const found = await findHook(top);
  const written = await writeHook(top, home, found);
  const { manager, script } = found;
  const hook = manager?.file ?? found.file;
  const text = joinLines(
    written.length === 0
      ? `The hook is installed in ${hook}.`
      : `Installed the hook in ${hook}.${script && !manager ? " The earlier hook still runs, after it." : ""}`,
    manager && written.includes(hook) && `${manager.name} keeps that file. Add it to your next commit.`,
  );
  return { text, data: { hook } };
}
