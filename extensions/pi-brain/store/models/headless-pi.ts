import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { ancestorsOf } from "../disk/files.ts";
import { PACKAGE_ROOT } from "../home/resources.ts";

const PI_PACKAGE = "node_modules/@earendil-works/pi-coding-agent";

/** How to start the pi whose package is in a folder, if it has a script. pi's single binary has none. */
export function piInPackage(folder: string): string[] | undefined {
  const manifest = join(folder, "package.json");
  const { bin }: { bin?: { pi?: string } } = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")) : {};
  return bin?.pi && existsSync(join(folder, bin.pi)) ? [process.execPath, join(folder, bin.pi)] : undefined;
}

/** How to start pi from outside it: `PI_BRAIN_PI`, else the copy installed beside this package, else the one on the PATH. */
export function findPi(env: NodeJS.ProcessEnv): string[] {
  const named = env.PI_BRAIN_PI;
  if (named && !existsSync(named)) throw new BrainError(`PI_BRAIN_PI names ${named}, which does not exist. Correct or unset it.`);
  if (named) return /\.[cm]?js$/.test(named) ? [process.execPath, named] : [named];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  // On Windows, npm's `pi` is a shell script with the package beside it.
  const packaged = [...ancestorsOf(PACKAGE_ROOT), ...folders]
    .map((folder) => piInPackage(join(folder, PI_PACKAGE)))
    .find(Boolean);
  const program = folders.flatMap((folder) => [join(folder, "pi.exe"), join(folder, "pi")]).find(existsSync);
  const command = packaged ?? (program && [program]);
  if (!command) throw new BrainError("This needs pi, which is not on the PATH. Install it, or name its program in PI_BRAIN_PI.");
  return command;
}

/** Starts a pi with this package and its gates, that saves no conversation. */
export function spawnPi(
  [program = "", ...given]: readonly string[],
  args: readonly string[],
  options: SpawnOptions,
): ChildProcess {
  return spawn(program, [...given, "--no-session", "--no-mcp", "-e", PACKAGE_ROOT, ...args], { windowsHide: true, ...options });
}

/** Starts a pi that outlives this process and appends its output to `log`. Gives its process id. */
export async function startDetachedPi(
  command: readonly string[],
  args: readonly string[],
  options: SpawnOptions,
  log: string,
): Promise<number | undefined> {
  const output = openSync(log, "a");
  const child = spawnPi(command, args, { ...options, stdio: ["ignore", output, output], detached: true });
  await once(child, "spawn").finally(() => closeSync(output));
  child.unref();
  return child.pid;
}
