import { lstatSync, renameSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { freePath } from "../../core/edits.ts";
import { pathWithin, readBytes } from "../disk/files.ts";
import { writeWhole } from "../disk/write.ts";
import { inMainCheckout } from "../git/main-checkout.ts";
import { gitPath, writeSettings } from "../git/repository.ts";
import type { Home } from "../home/home.ts";
import { CLI_PATH } from "../home/resources.ts";

/** The paths live in the repository's own git config, so the line also suits a hook that is committed or shared. */
const HOOK_LINE = [
  "if brain=$(git config pi-brain.cli); then",
  `[ -f "$brain" ] || { echo "pi-brain is no longer at $brain. Run 'pi-brain hook install' again, or 'git config --unset pi-brain.cli'." >&2; exit 1; };`,
  `"$(command -v "$(git config pi-brain.node)" || echo node)" "$brain" hook run || exit $?; fi`,
].join(" ");
const SHELL_SCRIPT = /^#!.*\b(?:ba|da|z|k)?sh\b.*\n/;

/** Makes the repository's pre-commit hook run pi-brain first. An earlier hook keeps running. */
export async function writeHook(top: string, home: Home): Promise<{ hook: string; change: "none" | "made" | "joined" }> {
  const checkout = pathWithin(top, home.root) === undefined ? inMainCheckout(top) : top;
  await writeSettings(top, {
    "pi-brain.node": process.versions.bun ? "node" : process.execPath,
    "pi-brain.cli": CLI_PATH,
    "pi-brain.home": relative(checkout, home.root) || ".",
  });

  const hook = join(await gitPath(top, "hooks"), "pre-commit");
  const existing = readBytes(hook)?.toString("latin1");
  if (existing?.includes("git config pi-brain.cli")) return { hook, change: "none" };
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
  writeWhole(hook, Buffer.from(script, "latin1"), { mode: 0o755 });
  return { hook, change: stats ? "joined" : "made" };
}
