import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { CONFIG, POINTER } from "../../core/pages/paths.ts";
import { ancestorsOf, readText, realPath, resolvePath } from "../disk/files.ts";
import { inMainCheckout } from "../git/main-checkout.ts";

export interface Home {
  /** Absolute, with symlinks resolved. */
  root: string;
  /** The folder whose `.pi/brain-home` led here. */
  project?: string;
  /** Set when the home is read as a commit holds it: the day that is asked about, the commit's catalog, and the reader of its files. */
  past?: { date: string; catalog: string; read(path: string): Buffer | undefined };
}

export const NO_HOME =
  "No brain home here. Run /brain:setup in pi, or `pi-brain init <dir> <org>`; or name one with --home or PI_BRAIN_HOME.";

/** Where set-up puts a home that lives in its code repository. */
export const INNER_HOME = "brain";

export function isHome(folder: string): boolean {
  return existsSync(join(folder, CONFIG)) && existsSync(join(folder, "wiki"));
}

/** The home at a folder that `origin` named. */
export function homeAt(folder: string, origin: string): Home {
  if (!existsSync(join(folder, "wiki"))) {
    const cause = existsSync(folder) ? "which has no wiki/ folder" : "which does not exist";
    throw new BrainError(
      `${origin} names the home ${folder}, ${cause}. Clone your team's home there, correct the path, or make a new home with \`pi-brain init\`.`,
    );
  }
  return { root: realPath(folder) };
}

/** `PI_BRAIN_HOME`, else the nearest folder at or above `cwd` that points at a home or is one. */
export function findHome(cwd: string, env: NodeJS.ProcessEnv): Home | undefined {
  if (env.PI_BRAIN_HOME) return homeAt(resolvePath(cwd, env.PI_BRAIN_HOME), "PI_BRAIN_HOME");
  for (const folder of ancestorsOf(cwd)) {
    const pointer = join(folder, POINTER);
    const target = readText(pointer)
      ?.trim()
      .replace(/^(["'])(.*)\1$/, "$2");
    if (target) {
      const beside = resolvePath(folder, target);
      // A home beside a repository is beside its main checkout, and not beside each worktree.
      const root = existsSync(beside) ? beside : resolvePath(inMainCheckout(folder), target);
      return { ...homeAt(root, pointer), project: realPath(folder) };
    }
    if (isHome(folder)) return { root: realPath(folder) };
    // Many repositories ignore `.pi/`, so the usual place needs no pointer.
    const inner = join(folder, INNER_HOME);
    if (isHome(inner) && existsSync(join(folder, ".git")) && !existsSync(join(inner, ".git")))
      return { root: realPath(inner), project: realPath(folder) };
    if (target === "") throw new BrainError(`${pointer} is empty. Write the path of the home in it, or delete it.`);
  }
  return undefined;
}

/** Where the person's own brain is, or will be once something is written to it. */
export function personalFolder(env: NodeJS.ProcessEnv): string {
  return realPath(resolvePath(homedir(), env.PI_BRAIN_PERSONAL || "~/.pi/brain"));
}

export function findPersonalHome(env: NodeJS.ProcessEnv): Home | undefined {
  const root = personalFolder(env);
  return isHome(root) ? { root } : undefined;
}
