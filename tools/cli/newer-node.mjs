import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** On a Node that is too old, runs the same command on the Node that a checkout installs for itself. Never returns. */
export function rerun() {
  const node = fileURLToPath(new URL("../../node_modules/node/bin/node", import.meta.url));
  if (!existsSync(node) || node === process.execPath) {
    console.error(
      `pi-brain needs Node 22.19 or later, and this is ${process.version}. Upgrade Node, or in a checkout run \`npm ci\`.`,
    );
    process.exit(2);
  }
  process.exit(spawnSync(node, process.argv.slice(1), { stdio: "inherit" }).status ?? 2);
}
