// Runs before `npm start`, `npm test` and the like, so that each works on a fresh checkout.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json") || !changedAt("node_modules/node/bin/node")) {
  console.error("Installing dependencies, and Node 24 for this checkout…");
  execSync("npm ci --include=dev --ignore-scripts=false --no-audit --no-fund --loglevel=error", { stdio: ["ignore", 2, 2] });
}
