import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { resolvePath } from "../../store/disk/files.ts";
import { headCommit, repositoryRoot } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { listCode } from "../../store/repositories/code-index.ts";
import { type Context, type Outcome, optionalHome, requirePerson } from "../context.ts";

export async function setup(context: Context, { dir }: { dir?: string } = {}): Promise<Outcome> {
  const person = requirePerson(context, "Set-up");
  const top = await repositoryRoot(context.cwd);
  const named = dir === undefined ? context.homeFolder : resolvePath(context.cwd, dir);
  const current = named === undefined ? currentHome(context) : undefined;
  const folder = named ?? (current instanceof BrainError ? undefined : current?.root);
  const isCode = top && folder !== top && !(current instanceof BrainError) && (person.isScript || named || (await hasCode(top)));
  if (isCode) return (await late(() => import("./repository.ts"))).setUpRepository(context, person, top, folder);

  if (dir !== undefined)
    throw new BrainError(
      `Run \`setup ${dir}\` in the code repository that is to use that home. \`init\` makes a home by itself.`,
    );
  if (current instanceof BrainError && person.isScript) throw current;
  return (await late(() => import("./questions.ts"))).setUpByQuestions(context, person, named ? optionalHome(context) : current);
}

async function hasCode(top: string): Promise<boolean> {
  return (await headCommit(top)) !== undefined || (await listCode(top)).length > 0;
}

/** A broken pointer is no error here, since setup is how it gets mended. */
function currentHome(context: Context): Home | BrainError | undefined {
  try {
    return optionalHome(context);
  } catch (error) {
    if (error instanceof BrainError && !context.env.PI_BRAIN_HOME) return error;
    throw error;
  }
}
