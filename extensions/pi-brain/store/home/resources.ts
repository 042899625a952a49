import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { plainText } from "../../core/text.ts";
import type { Home } from "./home.ts";

export const PACKAGE_ROOT = fileURLToPath(new URL("../../../../", import.meta.url));
export const CLI_PATH = join(PACKAGE_ROOT, "tools", "pi-brain.mjs");

/** Where a prompt, skill, theme, template or persona is: the home's override, else the package's own. */
export function resourcePath(home: Home | undefined, path: string): string {
  const override = home && join(home.root, OVERRIDES, path);
  return override && existsSync(override) ? override : join(PACKAGE_ROOT, path);
}

export function readResource(home: Home | undefined, path: string): string {
  return plainText(readFileSync(resourcePath(home, path), "utf8"));
}

/** The names in a resource folder, the package's and the home's together. */
export function listResources(home: Home | undefined, folder: string): string[] {
  const folders = [join(PACKAGE_ROOT, folder), ...(home ? [join(home.root, OVERRIDES, folder)] : [])];
  const names = folders.filter(existsSync).flatMap((found) => readdirSync(found));
  return [...new Set(names)].filter((name) => !name.startsWith(".")).sort();
}

export function packageVersion(): string {
  const manifest: { version: string } = JSON.parse(readResource(undefined, "package.json"));
  return manifest.version;
}
