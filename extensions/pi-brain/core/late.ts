import { AsyncLocalStorage } from "node:async_hooks";

/** Imports that take turns. Those made from within an import have a queue of their own, open until it ends. */
interface Queue {
  last: Promise<unknown>;
  isOpen: boolean;
}

const newQueue = (): Queue => ({ last: Promise.resolve(), isOpen: true });
const outermost = newQueue();
const nested = new AsyncLocalStorage<Queue>();

/**
 * Imports a module on first use: `await late(() => import("./heavy.ts"))`.
 * pi's loader hands a second importer the half-run module that a first is still loading, so imports take turns.
 */
export function late<Module>(importer: () => Promise<Module>): Promise<Module> {
  const inherited = nested.getStore();
  const queue = inherited?.isOpen ? inherited : outermost;
  const load = async (): Promise<Module> => {
    const own = newQueue();
    try {
      return await nested.run(own, importer);
    } finally {
      own.isOpen = false;
      await Promise.allSettled([own.last]);
    }
  };
  const turn = queue.last.then(load, load);
  queue.last = turn;
  return turn;
}
