import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { BrainError } from "../core/errors.ts";

/** A program that is still running after this long has started well. */
const STARTUP_MS = 700;
const TERMINAL_EDITOR =
  /(?:^|[\\/])(?:vi|n?vim?|nano|pico|micro|hx|helix|kak|joe|mg|ne|ed|emacs(?:client)?(?=.* (?:-nw|-t)\b))(?:\s|$)/;

/** Hands the terminal to an editor until `edit` is done. */
export type LendTerminal = (edit: () => Promise<unknown>) => Promise<unknown>;

async function startsWell(ending: Promise<unknown[]>): Promise<boolean> {
  const [code] = await Promise.race([ending.catch(() => [1]), sleep(STARTUP_MS, [0], { ref: false })]);
  return code === 0;
}

/** Says whether a browser seems to have opened. Over SSH there is none to try. */
export function openBrowser(url: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const system = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] }[process.platform as string];
  const desktop = env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME ? ["xdg-open"] : [];
  const [program, ...args] = env.BROWSER ? [env.BROWSER] : (system ?? desktop);
  if (!program) return Promise.resolve(false);
  const child = spawn(program, [...args, url], { env, stdio: "ignore", detached: true });
  child.unref();
  return Promise.race([startsWell(once(child, "exit")), sleep(STARTUP_MS, true)]);
}

/** Opens files in `$VISUAL` or `$EDITOR`. One that lives in a terminal gets the terminal that the server was started in. */
export function editorOf(env: NodeJS.ProcessEnv, lendTerminal: LendTerminal | undefined): (file: string) => Promise<void> {
  let isLent = false;
  return async (file) => {
    const editor = env.VISUAL || env.EDITOR;
    if (!editor) throw new BrainError("No editor is set. Set EDITOR, such as to `code`, and start the workspace again.");
    const needsTerminal = TERMINAL_EDITOR.test(editor);
    if (needsTerminal && !lendTerminal)
      throw new BrainError(`${editor} needs a terminal, and the workspace has none. Set VISUAL to an editor with a window.`);
    if (needsTerminal && isLent) throw new BrainError(`${editor} is open in the workspace's terminal. Close it first.`);

    // The setting is a shell command. The file's name reaches it as a variable, so that it is never read as one.
    const command = `${editor} "${process.platform === "win32" ? "%PI_BRAIN_FILE%" : "$PI_BRAIN_FILE"}"`;
    const run = (): Promise<unknown[]> =>
      once(
        spawn(command, { shell: true, env: { ...env, PI_BRAIN_FILE: file }, stdio: needsTerminal ? "inherit" : "ignore" }),
        "exit",
      );
    const ending = Promise.withResolvers<unknown[]>();
    if (needsTerminal && lendTerminal) {
      isLent = true;
      lendTerminal(() => run().then(ending.resolve))
        .catch(ending.reject)
        .finally(() => {
          isLent = false;
        });
    } else run().then(ending.resolve, ending.reject);
    if (!(await startsWell(ending.promise))) throw new BrainError(`\`${editor}\` did not start. Check VISUAL and EDITOR.`);
  };
}
