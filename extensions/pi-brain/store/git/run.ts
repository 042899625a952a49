import { execFile } from "node:child_process";
import { BrainError, hasCode } from "../../core/errors.ts";

export interface GitOptions {
  input?: string;
  signal?: AbortSignal | undefined;
  env?: NodeJS.ProcessEnv;
}

/** git ran, and said no. */
export class GitError extends BrainError {}

export function gitBytes(cwd: string, args: readonly string[], { input, signal, env }: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Without optional locks, reading never collides with the person's own git commands.
    const options = {
      cwd,
      signal,
      encoding: "buffer",
      maxBuffer: 2 ** 30,
      env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...env },
    } as const;
    const child = execFile("git", args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (hasCode(error, "ENOENT"))
        reject(new BrainError(`Could not run git in ${cwd}. Check that git is installed and the folder exists.`));
      else reject(signal?.aborted ? error : new GitError(`git ${args[0]} failed in ${cwd}: ${stderr.toString().trim()}`));
    });
    // A git that exits early closes the pipe, and its own error says more.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** git's output, without the last line end. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, "");
}

/** Like `git`, for questions whose answer may be "there is none". */
export function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> {
  return git(cwd, args, options).catch(ignoreRefusal);
}

export function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof GitError)) throw error;
}

/** The entries of a command that was given `-z`. */
export async function gitList(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").filter(Boolean);
}

export function headCommit(folder: string): Promise<string | undefined> {
  return tryGit(folder, ["rev-parse", "--verify", "--quiet", "HEAD"]);
}
