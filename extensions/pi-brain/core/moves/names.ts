import { foldName } from "../links/resolve.ts";
import { staying } from "./folders.ts";

const RESERVED = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]|conin\$|conout\$) *(?:\.|$)/i;

/** `wiki/a/b.md` → `wiki`, `wiki/a`, `wiki/a/b.md` */
const prefixesOf = (path: string): string[] => [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index));

/** Why some clone could not hold the home once `moves` have taken files to `to`, if one could not. */
export function faultInName(to: string, paths: readonly string[], moves: ReadonlyMap<string, string>): string | undefined {
  const kept = staying(paths, moves);
  for (const prefix of prefixesOf(to).filter((each) => !kept.has(each))) {
    const name = prefix.slice(prefix.lastIndexOf("/") + 1);
    const character = /[<>:"|?*\p{Cc}]/u.exec(name)?.[0];
    if (character)
      return `Windows cannot hold a name with ${JSON.stringify(character)} in it, so teammates there could not pull.`;
    if (/[. ]$/.test(name)) return `Windows cannot hold a name that ends in a dot or a space, as "${name}" does.`;
    if (RESERVED.test(name)) return `Windows keeps the name "${name}" for a device.`;
  }
  const spellings = new Map([...kept].map((path) => [foldName(path), path]));
  for (const path of [...moves.values()].flatMap(prefixesOf)) {
    const twin = spellings.get(foldName(path));
    if (twin && !kept.has(path)) return `${path} differs from ${twin} only in case, and macOS and Windows cannot hold both.`;
  }
  return undefined;
}
