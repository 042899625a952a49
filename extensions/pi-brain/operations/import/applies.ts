import { join, posix } from "node:path";
import { declaredGlobs, globUnder } from "../../core/import/paths.ts";
import { isManifest } from "../../core/repositories/packages.ts";
import { globBase } from "../../core/rules/globs.ts";
import { fieldOf } from "../../core/yaml/values.ts";
import type { FieldChanges } from "../../core/yaml/write.ts";
import { exists, listNames } from "../../store/disk/files.ts";
import { type Folder, originOf } from "./folder.ts";
import type { Reading } from "./read.ts";

const HOLDS_PACKAGES = /^(?:packages|apps|services|crates|libs|modules)$/;
/** A documentation site has a manifest too, but its ADRs are about everything else. */
const SITE = /(?:^|\/)(?:docs?|documentation|website|site)$/i;

/** A page's `applies_to`: the paths that its original names, or else the package that an ADR belongs to. */
export function appliesToKey(folder: Folder, { path, fields, adr }: Reading): FieldChanges {
  if (fieldOf(fields, "applies_to") !== undefined) return {};
  const repository = folder.repository ?? "";
  const owner = adr && repository ? packageAbove(repository, posix.dirname(originOf(folder, path))) : "";
  const isOfPackage = (glob: string): boolean => exists(join(repository, owner, globBase(glob.replace(/^!/, ""))));
  const declared = declaredGlobs(fields).map((glob) => (owner && isOfPackage(glob) ? globUnder(owner, glob) : glob));
  const globs = declared.length === 0 && owner ? [`${owner}/**`] : declared;
  return globs.length > 0 ? { applies_to: globs } : {};
}

/** The nearest package above a folder, or "" where that is the whole repository. */
function packageAbove(repository: string, folder: string): string {
  const parent = posix.dirname(folder);
  if (parent === ".") return "";
  const isPackage =
    HOLDS_PACKAGES.test(posix.basename(posix.dirname(parent))) || listNames(join(repository, parent)).some(isManifest);
  return isPackage && !SITE.test(parent) ? parent : packageAbove(repository, parent);
}
