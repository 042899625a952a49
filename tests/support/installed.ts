import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Folder, PACKAGE } from "./home.ts";

/** The packed tarball under a `node_modules` folder, beside its runtime dependencies alone, as `pi install` leaves it. */
export function installTarball() {
  const prefix = new Folder();
  const tarball = prefix.run("npm", ["pack", "--silent", "--ignore-scripts", PACKAGE]).out.trim();
  const installed = new Folder(prefix.path("node_modules/pi-brain-home"));
  mkdirSync(installed.root, { recursive: true });
  installed.run("tar", ["-xzf", prefix.path(tarball), "--strip-components=1"]);
  for (const name of Object.keys(JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8")).dependencies)) {
    mkdirSync(dirname(prefix.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(join(PACKAGE, "node_modules", name), prefix.path(`node_modules/${name}`));
  }
  return installed;
}
