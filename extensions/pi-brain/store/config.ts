import { basename, join } from "node:path";
import { type Config, parseConfig } from "../core/config.ts";
import { CONFIG } from "../core/pages/paths.ts";
import { readBytes } from "./files.ts";
import type { Home } from "./home.ts";

export function readConfig({ root }: Home): Config {
  // Without a config there is no `approvals` key to trust, so deleting the file must not relax anything.
  return parseConfig(readBytes(join(root, CONFIG))?.toString() ?? "approvals: required", basename(root));
}
