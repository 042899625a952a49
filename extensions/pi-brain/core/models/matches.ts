import { isSecretFile } from "../secrets/files.ts";
import { escapeRegExp } from "../text.ts";

/** No file's name is longer, so a long line costs no more than a short one. */
const MAX_PATH_LENGTH = 1000;

/** What a line of pi's `grep` output, `path:7: …` or `path-7- …`, may come from. A name may itself hold `-7- `. */
export function pathsOfMatch(line: string): string[] {
  return [...line.slice(0, MAX_PATH_LENGTH).matchAll(/([:-])\d+\1 /g)].map(({ index }) => line.slice(0, index));
}

/** pi's `grep` output, less what came from secret files and from those that `isClosed` picks. */
export function withoutSecretFiles(matches: string, isClosed = (_path: string): boolean => false): string {
  const isOpen = (line: string): boolean => !pathsOfMatch(line).some((path) => isSecretFile(path) || isClosed(path));
  return matches.split("\n").filter(isOpen).join("\n") || "No matches found";
}

/** What one of the brain's tools says, less each line that names one of these files and the indented lines below it. */
export function withoutEntriesOn(text: string, paths: readonly string[]): string {
  if (paths.length === 0) return text;
  return text
    .split(/\n(?![ \t])/)
    .filter((entry) => !paths.some((path) => entry.includes(path)))
    .join("\n");
}

/** Text for the team, in which each folder of this machine has become its stand-in. With "", paths start inside the folder. */
export function withoutFolders(text: string, standIns: ReadonlyMap<string, string>): string {
  const spellings = [...standIns].flatMap(([folder, name]) =>
    [folder, folder.replaceAll("\\", "/")].map((spelled) => [spelled, name] as const),
  );
  let result = text;
  for (const [folder, name] of spellings.sort(([a], [b]) => b.length - a.length)) {
    if (folder.length < 4 || !result.includes(folder)) continue;
    const escaped = escapeRegExp(folder);
    const pattern = new RegExp(`(?:file://|(?<![\\w.~-]))${escaped}(?:([\\\\/])|(?![\\p{L}\\p{N}_-]|\\.\\w))`, "gu");
    result = result.replace(pattern, (_folder, slash) => (slash ? name && `${name}/` : name || "."));
  }
  return result;
}
