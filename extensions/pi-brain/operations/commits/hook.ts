import { lstatSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { writeFileSync } from "atomically";
import { freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { pathWithin, readBytes, realPath } from "../../store/disk/files.ts";
import { inMainCheckout } from "../../store/git/main-checkout.ts";
import { git, repositoryRoot } from "../../store/git/run.ts";
import type { Home } from "../../store/home/home.ts";
import { CLI_PATH } from "../../store/home/resources.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

/** The paths live in the repository's own git config, so the line also suits a hook that is committed or shared. */
const HOOK_LINE = [
  "if brain=$(git config pi-brain.cli); then",
  `[ -f "$brain" ] || { echo "pi-brain is no longer at $brain. Run 'pi-brain hook install' again, or 'git config --unset pi-brain.cli'." >&2; exit 1; };`,
  `"$(command -v "$(git config pi-brain.node)" || echo node)" "$brain" hook run || exit $?; fi`,
].join(" ");
const SHELL_SCRIPT = /^#!.*\b(?:ba|da|z|k)?sh\b.*\n/;

export async function installHook(context: Context): Promise<Outcome> {
  const home = requireHome(context);
  // `--home` from an unrelated repository means the home's own hook, unless that repository is one of its projects.
  const { findRepositories } = await late(() => import("../../store/repositories/links.ts"));
  const { project, scope } = await findRepositories(home, context.cwd, context.env);
  const isProject =
    project !== undefined &&
    (home.project ?? scope ?? context.env.PI_BRAIN_HOME) !== undefined &&
    (await repositoryRoot(project));
  return installHookIn(home, isProject ? project : home.root);
}

export async function installHookIn(home: Home, folder: string): Promise<Outcome<{ hook: string }>> {
  const top = await repositoryRoot(folder);
  if (!top) throw new BrainError(`${folder} is not in a git repository. Run \`git init\` there first.`);
  await git(top, ["config", "pi-brain.node", process.versions.bun ? "node" : process.execPath]);
  await git(top, ["config", "pi-brain.cli", CLI_PATH]);
  const checkout = pathWithin(realPath(top), home.root) === undefined ? inMainCheckout(realPath(top)) : realPath(top);
  await git(top, ["config", "pi-brain.home", relative(checkout, home.root) || "."]);

  const hook = join(resolve(top, await git(top, ["rev-parse", "--git-path", "hooks"])), "pre-commit");
  const existing = readBytes(hook)?.toString("latin1");
  if (existing?.includes("git config pi-brain.cli")) return { text: `The hook is installed in ${hook}.`, data: { hook } };
  mkdirSync(dirname(hook), { recursive: true });
  const stats = lstatSync(hook, { throwIfNoEntry: false });
  let script = `#!/bin/sh\n${HOOK_LINE}\n`;
  if (existing && stats?.isFile() && stats.mode & 0o100 && SHELL_SCRIPT.test(existing)) {
    // Hook managers find their work by the file's name, so a shell script stays where it is.
    script = existing.replace(SHELL_SCRIPT, (shebang) => `${shebang}${HOOK_LINE}\n`);
  } else if (stats) {
    const kept = freePath(
      "pre-commit.before-pi-brain",
      (name) => lstatSync(join(dirname(hook), name), { throwIfNoEntry: false }) !== undefined,
      "",
    );
    renameSync(hook, join(dirname(hook), kept));
    script += `earlier="$(dirname "$0")/${kept}"\nif [ -x "$earlier" ]; then exec "$earlier" "$@"; fi\n`;
  }
  writeFileSync(hook, Buffer.from(script, "latin1"), { mode: 0o755 });
  return { text: `Installed the hook in ${hook}.${stats ? " The earlier hook still runs, after it." : ""}`, data: { hook } };
}
