import { basename } from "node:path";
import { type Config, parseConfig } from "../../core/home/config.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { encodingFault, errorAt, isError, warningAt } from "../../core/problems.ts";
import { readHomeBytes } from "./files.ts";
import type { Home } from "./home.ts";

export function readConfig(home: Home): Config {
  const bytes = readHomeBytes(home, CONFIG);
  // Without a config there is no `approvals` key to trust, so deleting the file must not relax anything.
  const config = parseConfig(bytes?.toString() ?? "approvals: required", basename(home.root));
  const cause = bytes && encodingFault(bytes);
  if (!cause) return config;
  const report = config.problems.some(isError) ? errorAt : warningAt;
  return { ...config, problems: [report(CONFIG, 1, cause)] };
}
