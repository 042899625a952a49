let loading: Promise<unknown> = Promise.resolve();

/**
 * Imports a module on first use: `await late(() => import("./heavy.ts"))`.
 * pi's loader hands a second importer the half-run module that a first is still loading, so imports take turns.
 */
export function late<Module>(importer: () => Promise<Module>): Promise<Module> {
  const turn = loading.then(importer, importer);
  loading = turn;
  return turn;
}
