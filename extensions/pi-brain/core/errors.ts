/** A failure that a user can act on. Its message gives the cause and the next step. */
export class BrainError extends Error {}

/** A file changed between the moment it was read and the moment it was to be written. */
export class StaleError extends BrainError {
  constructor(path: string) {
    super(`${path} changed after it was read, so nothing was written. Try again.`);
  }
}

/** A change was committed, but not all of its files are in place yet. It is not lost, and must not be made again. */
export class UnfinishedError extends BrainError {}

/** Text that cannot be parsed, with the 1-based line at fault. */
export class ParseError extends BrainError {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

/** Whether a system error carries one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

export function isDiskFull(error: unknown): boolean {
  return hasCode(error, "ENOSPC", "EDQUOT", "EFBIG");
}

/** A write that the system refused, for want of space or of permission. */
export function isUnwritable(error: unknown): boolean {
  return isDiskFull(error) || hasCode(error, "EROFS", "EACCES", "EPERM");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a parser, and names the file and line if it fails. */
export function inFile<T>(path: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ParseError) throw new BrainError(`${path}:${error.line}: ${error.message}`);
    throw error;
  }
}

/** Runs a parser, and returns its failure as a value. */
export function tryParse<T>(parse: () => T): T | ParseError {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
}
