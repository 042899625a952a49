/** Code to hold to intent, as the store reads it. Paths are from its root, with `/`. */
export interface Checkout {
  paths: readonly string[];
  /** The same text each time, so that a patch fits what was compared. */
  read(path: string): string | undefined;
  /** For a pass over every file: the text is not kept. */
  skim(path: string): string | undefined;
  /** Where an import that is not relative may lead within the checkout, without an extension. */
  aliases(specifier: string, from: string): string[];
}

/** A checkout of these files alone. */
export function checkoutOf(files: ReadonlyMap<string, string>): Checkout {
  const read = (path: string): string | undefined => files.get(path);
  return { paths: [...files.keys()], read, skim: read, aliases: () => [] };
}

/** A checkout as it would be with these files written. */
export function withFiles(checkout: Checkout, files: ReadonlyMap<string, string>): Checkout {
  return {
    ...checkout,
    paths: [...new Set([...checkout.paths, ...files.keys()])],
    read: (path) => files.get(path) ?? checkout.read(path),
    skim: (path) => files.get(path) ?? checkout.skim(path),
  };
}

export const isTypeScript = (path: string): boolean => /\.(?:[cm]?ts|tsx)$/.test(path);
export const isScript = (path: string): boolean => /\.(?:[cm]?js|jsx)$/.test(path);
export const isAmbient = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);

export const isTest = (path: string): boolean =>
  (isTypeScript(path) || isScript(path)) && /[._-](?:test|spec)\.\w+$|(?:^|\/)(?:__tests__|tests?|e2e)\//.test(path);
