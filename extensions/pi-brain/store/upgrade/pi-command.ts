import { execFile } from "node:child_process";
import { promisify, stripVTControlCharacters } from "node:util";
import { BrainError, messageOf } from "../../core/errors.ts";
import { withoutCredentials } from "../../core/repositories/address.ts";

/** How to run pi's package commands. */
export interface Pi {
  command: string[];
  options: string[];
  env: NodeJS.ProcessEnv;
}

const TIME_LIMIT_MS = 600_000;

export const hideCredentials = (text: string): string => text.replace(/https?:\/\/\S+/g, withoutCredentials);

export async function runPi(
  { cwd, signal }: { cwd: string; signal?: AbortSignal | undefined },
  { command, options, env }: Pi,
  args: readonly string[],
): Promise<string> {
  const [program = "", ...words] = [...command, ...args, ...options];
  try {
    const running = promisify(execFile)(program, words, { cwd, env, signal, timeout: TIME_LIMIT_MS });
    running.child.stdin?.end();
    return stripVTControlCharacters((await running).stdout);
  } catch (error) {
    signal?.throwIfAborted();
    const cause = stripVTControlCharacters(messageOf(error)).replace(/^Command failed.*\n/, "");
    throw new BrainError(
      hideCredentials(`\`pi ${args.join(" ")}\` failed, and the home was left as it is: ${cause.trim().slice(-1000)}`),
    );
  }
}
