// Runs before `npm start`, `npm test` and the like, so that each works on a fresh checkout.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
const isMissing = ([folder, { version, optional }]) =>
  folder !== "" && !optional && version && readJson(`${folder}/package.json`).version !== version;

if (!existsSync("node_modules/node/bin/node") || Object.entries(readJson("package-lock.json").packages).some(isMissing)) {
  console.error("Installing dependencies, and Node 24 for this checkout…");
  execSync("npm ci --include=dev --ignore-scripts=false --no-audit --no-fund --loglevel=error", { stdio: ["ignore", 2, 2] });
}
