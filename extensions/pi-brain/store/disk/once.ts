import { AsyncLocalStorage } from "node:async_hooks";

/** An operation that has waited this long, as for a person or a model, looks at the files again. */
const MAX_AGE_MS = 500;

interface Progress {
  isRunning: boolean;
  hasWritten?: true;
  /** When each home's files were last statted. */
  statted: Map<string, number>;
}

const operations = new AsyncLocalStorage<Progress>();

/** Lets the reads of one operation share one stat of every file. Any other read makes its own. */
export async function asOneOperation<Result>(work: () => Promise<Result> | Result): Promise<Result> {
  const operation: Progress = { isRunning: true, statted: new Map() };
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

/** Call before and after a write, since the shared stat is out of date once anyone has written. */
export function forgetStats(): void {
  operations.getStore()?.statted.clear();
}

export function noteWrite(): void {
  const operation = operations.getStore();
  if (operation) operation.hasWritten = true;
}

/** Whether the running operation has changed a home already, so that a later failure cannot say that nothing was changed. */
export function hasWritten(): boolean {
  const operation = operations.getStore();
  return operation?.isRunning === true && operation.hasWritten === true;
}
