import { statSync } from "node:fs";

/** The size of a plain file. `undefined` for anything else, such as a folder or a pipe, on which a read would hang. */
export function plainFileSize(file: string): number | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}
