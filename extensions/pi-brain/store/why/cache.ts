import { dirname, join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { isUnwritable } from "../../core/errors.ts";
import { makeIgnoredFolder, readBytes } from "../disk/files.ts";
import { writeWhole } from "../disk/write.ts";
import type { Home } from "../home/home.ts";
import { insideHome } from "../write/journal.ts";

/** Raise this whenever what is kept changes, so that it is worked out anew. */
const VERSION = 2;

const fileOf = ({ root }: Home, name: string): string => join(root, insideHome(root, `.brain/cache/why-${name}.json`));

/** A kept value, unless it is damaged or of another version: its first line is the digest of both. */
export function readCached<Value>(home: Home, name: string): Value | undefined {
  const [digest, json = ""] = readBytes(fileOf(home, name))?.toString().split("\n") ?? [];
  return digest === digestOf(`${VERSION}${json}`) ? JSON.parse(json) : undefined;
}

export function writeCached(home: Home, name: string, value: object): void {
  const file = fileOf(home, name);
  const json = JSON.stringify(value);
  try {
    makeIgnoredFolder(dirname(file));
    writeWhole(file, `${digestOf(`${VERSION}${json}`)}\n${json}`, { fsync: false });
  } catch (error) {
    // A read-only home still answers, only more slowly.
    if (!isUnwritable(error)) throw error;
  }
}
