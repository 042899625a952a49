import { isSecretFile } from "../secrets/files.ts";

/** No file's name is longer, so a long line costs no more than a short one. */
const MAX_PATH_LENGTH = 1000;

/** pi's `grep` output, whose lines start `path:7: ` or `path-7- `, less what came from secret files. */
export function withoutSecretFiles(matches: string): string {
  // A name may itself hold `-7- `, so each place where it could end is tried.
  const isSecret = (line: string): boolean =>
    [...line.slice(0, MAX_PATH_LENGTH).matchAll(/([:-])\d+\1 /g)].some(({ index }) => isSecretFile(line.slice(0, index)));
  return (
    matches
      .split("\n")
      .filter((line) => !isSecret(line))
      .join("\n") || "No matches found"
  );
}
