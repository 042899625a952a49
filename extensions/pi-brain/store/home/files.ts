import { existsSync } from "node:fs";
import { join } from "node:path";
import { listNames, readBytes, readText } from "../disk/files.ts";
import type { Home } from "./home.ts";

// The one reader of a home's files. Paths are relative to the home, with `/`.

export function readHomeFile({ root }: Home, path: string): string | undefined {
  return readText(join(root, path));
}

export function readHomeBytes({ root }: Home, path: string): Buffer | undefined {
  return readBytes(join(root, path));
}

export function hasFile({ root }: Home, path: string): boolean {
  return existsSync(join(root, path));
}

export function listHomeFolder({ root }: Home, folder: string): string[] {
  return listNames(join(root, folder));
}
