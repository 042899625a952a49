import { lstatSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { HOOK_MANAGERS, HOOK_MARK, type HookManager, HUSKY, OWN_LINE, runFirst } from "../../core/commits/hook-managers.ts";
import { freePath } from "../../core/edits.ts";
import { inFile } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { exists, pathWithin, readBytes, readText, resolvePath } from "../disk/files.ts";
import { inMainCheckout } from "../git/main-checkout.ts";
import { gitPath, readSetting, writeSettings } from "../git/repository.ts";
import { type Home, isHome } from "../home/home.ts";
import { CLI_PATH } from "../home/resources.ts";

const SHELL_SCRIPT = /^#!.*\b(?:ba|da|z|k)?sh\b.*\n/;

/** A repository's pre-commit hook, and the hook manager that it uses, if any. */
export interface Hook {
  /** What git runs. */
  file: string;
  script: string;
  manager: (HookManager & { file: string; isActive: boolean }) | undefined;
}

const isExecutable = (file: string): boolean =>
  process.platform === "win32" || ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o100) > 0;

/** Whether a file runs pi-brain, in a line that is not commented out. */
const runsBrain = (file: string): boolean =>
  HOOK_MARK.test(
    readBytes(file)
      ?.toString()
      .replace(/^\s*#.*/gm, "") ?? "",
  );

export async function findHook(top: string): Promise<Hook> {
  const file = join(await gitPath(top, "hooks"), "pre-commit");
  const script = readBytes(file)?.toString("latin1") ?? "";
  // husky points git at a folder `_` within its own, which can be anywhere.
  const huskyFolder = basename(dirname(file)) === "_" ? dirname(dirname(file)) : join(top, ".husky");
  const hasHusky =
    exists(huskyFolder) ||
    /"(?:prepare|postinstall)": *"[^"]*\bhusky\b/.test(readBytes(join(top, "package.json"))?.toString() ?? "");
  const managers = HOOK_MANAGERS.flatMap((manager) => {
    const kept =
      manager === HUSKY ? hasHusky && join(huskyFolder, "pre-commit") : manager.files.map((path) => join(top, path)).find(exists);
    return kept ? [{ ...manager, file: kept, isActive: kept !== file && manager.stub.test(script) }] : [];
  });
  return { file, script, manager: managers.find(({ isActive }) => isActive) ?? managers[0] };
}

/** Why a commit in this repository would not be checked, if it would not. */
export async function hookFault(top: string): Promise<string | undefined> {
  const [{ file, manager }, cli] = await Promise.all([findHook(top), readSetting(top, "pi-brain.cli")]);
  if (!cli) return "is not installed";
  if (!exists(cli)) return `is dead: pi-brain is no longer at ${cli}`;
  if (!exists(file)) return `is dead: ${file} is gone`;
  if (!isExecutable(file)) return `is dead: ${file} is not executable`;
  return runsBrain(file) || (manager?.isActive && runsBrain(manager.file))
    ? undefined
    : `is dead: ${manager?.isActive ? manager.file : file} no longer runs it`;
}

/** The folder that the hook was installed for, which may no longer be a home. */
export async function homeFolderOfHook(top: string): Promise<string | undefined> {
  const installed = await readSetting(top, "pi-brain.home");
  // Worktrees share that setting, but a home beside the repository is beside its main checkout.
  const folders = installed ? [top, inMainCheckout(top)].map((checkout) => resolvePath(checkout, installed)) : [];
  return folders.find(isHome) ?? folders[0];
}

/** Says in a repository's own git config where pi-brain is, so that committed hooks need name no path. */
export function recordProgram(top: string): Promise<void> {
  return writeSettings(top, { "pi-brain.node": process.versions.bun ? "node" : process.execPath, "pi-brain.cli": CLI_PATH });
}

/** Makes every commit run pi-brain, and keeps earlier hooks running. Gives the files that it changed. */
export async function writeHook(top: string, home: Home, { file, script, manager }: Hook): Promise<string[]> {
  const { writeWhole } = await late(() => import("../disk/write.ts"));
  const checkout = pathWithin(top, home.root) === undefined ? inMainCheckout(top) : top;
  await recordProgram(top);
  await writeSettings(top, { "pi-brain.home": relative(checkout, home.root) || "." });
  const written: string[] = [];
  if (manager && !runsBrain(manager.file)) {
    const isScript = manager.name === HUSKY.name;
    const text = readText(manager.file) ?? (isScript ? "#!/usr/bin/env sh\n" : "");
    writeWhole(
      manager.file,
      inFile(manager.file, () => manager.add(text, manager.file)),
      isScript ? { mode: 0o755 } : {},
    );
    written.push(manager.file);
  }
  // Until a manager has installed its own hook, git runs this one.
  const isReady = manager?.isActive || runsBrain(file);
  if (!isReady || !isExecutable(file)) {
    writeWhole(file, isReady ? (readBytes(file) ?? "") : Buffer.from(joinedWith(file, script), "latin1"), { mode: 0o755 });
    written.push(file);
  }
  return written;
}

/** The script that runs pi-brain, then the earlier hook. One that is no shell script is moved aside for that. */
function joinedWith(file: string, earlier: string): string {
  const script = `#!/bin/sh\n${OWN_LINE}\n`;
  const statsOf = (name: string) => lstatSync(join(dirname(file), name), { throwIfNoEntry: false });
  const stats = statsOf(basename(file));
  if (!stats) return script;
  // Some hooks find their work by the file's name, so a shell script stays where it is.
  if (stats.isFile() && isExecutable(file) && SHELL_SCRIPT.test(earlier)) return runFirst(earlier, OWN_LINE);
  const kept = freePath("pre-commit.before-pi-brain", (name) => statsOf(name) !== undefined, "");
  renameSync(file, join(dirname(file), kept));
  return `${script}earlier="$(dirname "$0")/${kept}"\nif [ -x "$earlier" ]; then exec "$earlier" "$@"; fi\n`;
}
