import { createRequire } from "node:module";

/** A CommonJS library that loads at its first use, for synchronous code that cannot wait for `late`. */
export function onDemand<Library>(name: string): () => Library {
  let library: Library;
  return () => {
    library ??= createRequire(import.meta.url)(name);
    return library;
  };
}
