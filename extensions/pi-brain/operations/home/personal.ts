import { join } from "node:path";
import { BrainError, messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { makeIgnoredFolder } from "../../store/disk/files.ts";
import { findPersonalHome, type Home, NO_HOME, personalFolder } from "../../store/home/home.ts";
import { LOCAL } from "../../store/home/local.ts";
import { type Context, optionalHome } from "../context.ts";

/** Background results reach the team's home without review, so background work gets no personal brain. */
export function isAttended({ actor }: Context): boolean {
  return actor !== "background";
}

/** The person's own brain, if they have one yet. */
export function personalHome(context: Context): Home | undefined {
  if (!isAttended(context))
    throw new BrainError("The personal brain is closed to background work. Go on with the team's home alone.");
  return findPersonalHome(context.env);
}

/** The person's own brain, made now if this is the first write to it. */
export async function writablePersonalHome(context: Context): Promise<Home> {
  const existing = personalHome(context);
  if (existing) return existing;
  const folder = personalFolder(context.env);
  const { createHome } = await late(() => import("./init.ts"));
  const { withLock } = await late(() => import("../../store/write/lock.ts"));
  const { makeFolder } = await late(() => import("../../store/disk/write.ts"));
  try {
    makeFolder(folder, 0o700);
    // First writes often come several at once, and `git init` fails beside another in the same folder.
    const lock = makeIgnoredFolder(join(folder, LOCAL, "init"));
    return await withLock(lock, () => findPersonalHome(context.env) ?? createHome(context, folder, "Personal"));
  } catch (error) {
    throw new BrainError(
      `Could not make the personal brain at ${folder} (${messageOf(error)}). Set PI_BRAIN_PERSONAL to a folder that you can write to.`,
    );
  }
}

/** The team's home or, where there is none, the personal brain. */
export function nearestHome(context: Context): Home {
  const home = optionalHome(context) ?? findPersonalHome(context.env);
  if (!home) throw new BrainError(`${NO_HOME}\nThe personal brain is empty too: a capture or a note starts it.`);
  return home;
}

export function isPersonal({ env }: Context, home: Home): boolean {
  return home.root === personalFolder(env);
}

/** How a result names the home that it comes from. */
export function nameOfHome(context: Context, home: Home): string {
  return `${isPersonal(context, home) ? "the personal brain" : "the team's home"} (${home.root})`;
}
