import { resolve } from "node:path";
import { BrainError, hasCode } from "../../core/errors.ts";
import { findRepositoryRoot } from "./main-checkout.ts";

export interface GitOptions {
  input?: string;
  signal?: AbortSignal | undefined;
  env?: NodeJS.ProcessEnv;
}

/** git ran, and said no. */
export class GitError extends BrainError {
  readonly exitCode: unknown;

  constructor(message: string, exitCode?: unknown) {
    super(message);
    this.exitCode = exitCode;
  }
}

/**
 * git tells a hook where its repository and its index are. Passed on, that would make a command in the home
 * act on the code's repository, and one in a subfolder take that folder for the root.
 */
function environmentFor(cwd: string): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...others } = process.env;
  const root = (GIT_DIR || GIT_INDEX_FILE) && findRepositoryRoot(cwd);
  if (!root) return process.env;
  return GIT_INDEX_FILE && root === findRepositoryRoot(process.cwd())
    ? { ...others, GIT_INDEX_FILE: resolve(root, GIT_INDEX_FILE) }
    : others;
}

export function gitBytes(cwd: string, args: readonly string[], { input, signal, env }: GitOptions = {}): Promise<Buffer> {
  return new Promise((succeed, reject) => {
    // Without optional locks, reading never collides with the person's own git commands.
    const options = {
      cwd,
      signal,
      encoding: "buffer",
      maxBuffer: 2 ** 30,
      env: { ...environmentFor(cwd), GIT_OPTIONAL_LOCKS: "0", ...env },
    } as const;
    // Asked for here, so that a command which runs no git does not load it.
    const { execFile } = process.getBuiltinModule("node:child_process");
    const child = execFile("git", args, options, (error, stdout, stderr) => {
      if (!error) succeed(stdout);
      else if (hasCode(error, "ENOENT"))
        reject(new BrainError(`Could not run git in ${cwd}. Check that git is installed and the folder exists.`));
      else
        reject(
          signal?.aborted ? error : new GitError(`git ${args[0]} failed in ${cwd}: ${stderr.toString().trim()}`, error.code),
        );
    });
    // A git that exits early closes the pipe, and its own error says more.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** git's output, without the last line end. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, "");
}

/** For a question that git answers with "none" by exit code 1. Any other failure is thrown. */
export function askGit(cwd: string, args: readonly string[]): Promise<string | undefined> {
  return git(cwd, args).catch((error: unknown) => {
    if (error instanceof GitError && error.exitCode === 1) return undefined;
    throw error;
  });
}

/** For what only informs: any failure reads as "none". Nothing that enforces a rule may use it. */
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
