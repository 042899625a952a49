import { AsyncLocalStorage } from "node:async_hooks";

/** An operation that has waited this long, as for a person or a model, looks at the files again. */
const MAX_AGE_MS = 500;

interface StatCache {
  isRunning: boolean;
  /** When each home's files were last statted. */
  statted: Map<string, number>;
}

const operations = new AsyncLocalStorage<StatCache>();

/** Lets the reads of one operation share one stat of every file. Any other read makes its own. */
export async function asOneOperation<Result>(work: () => Promise<Result> | Result): Promise<Result> {
  const operation: StatCache = { isRunning: true, statted: new Map() };
  try {
    return await operations.run(operation, work);
  } finally {
    // What the operation left running, such as a server, inherits its context.
    operation.isRunning = false;
  }
}

export function noteStat(root: string): void {
  operations.getStore()?.statted.set(root, performance.now());
}

export function wasJustStatted(root: string): boolean {
  const operation = operations.getStore();
  return operation?.isRunning === true && performance.now() - (operation.statted.get(root) ?? -Infinity) < MAX_AGE_MS;
}

/** Around a write: others may have written while the lock was awaited, and this operation is about to. */
export function forgetStats(): void {
  operations.getStore()?.statted.clear();
}
