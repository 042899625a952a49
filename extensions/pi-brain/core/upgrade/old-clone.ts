import { OVERRIDES } from "../pages/paths.ts";

/** What is kept of the old tool, for a person to look through. Nothing reads it. */
export const LEGACY = ".brain/legacy";

/** Files that the old tool's repository had besides its content. Whatever else a clone holds is its owner's. */
const CODE =
  /^(?:extensions\/pi-brain(?:\.ts$|\/)|types\/pi-tui\.d\.ts$|tools\/(?:brain-|lib\/(?:frontmatter|resolve-home)\.mjs$|connectors\/|git-hooks\/|templates\/|(?:clone-pi-brain\.sh|setup-local\.sh|migrate-clone\.mjs|run-tasks\.mjs)$))/;
const PROJECT = /^(?:tests\/|(?:package(?:-lock)?\.json|tsconfig(?:\.\w+)?\.json|GETTING_STARTED\.md|CHANGELOG\.md)$)/;
const RESOURCE = /^(?:skills|prompts|themes|personas)\//;
const STOCK_NAME = /^(?:personas\/|\w+\/(?:pi-)?brain\b)/;

/** Instructions that name these send the model to scripts and tools that are gone. */
const NAMES_OLD_TOOL = /tools\/(?:brain-[\w-]+|run-tasks)\.mjs|tools\/templates\/|\bbrain_enola|^# AGENTS\.md — pi-brain/;

/**
 * `stock`: a text that the old tool is known to have shipped. The others compare a file with the release that the clone came from.
 * `presumed`: equal, but which commit that was is a guess.
 */
export type Likeness = "stock" | "same" | "presumed" | "changed" | "added";

/** Where a file of an old clone goes: to another path, `"remove"` if it is as released, or `"stay"`. */
export function destinationOf(path: string, text: string, likeness: Likeness, isOldPackage: boolean): string {
  if (likeness === "stock") return "remove";
  // Under its own name, agents would still read it.
  if (path === "AGENTS.md") return NAMES_OLD_TOOL.test(text) ? `${LEGACY}/${path}.old` : "stay";
  if (RESOURCE.test(path)) {
    if (likeness === "same") return "remove";
    // A stock skill as an override would hide this package's own. One that is new since the release may be a later release's.
    const mayBeStock = likeness === "presumed" ? STOCK_NAME.test(path) : likeness === "added" && /^[\w/]+\/brain\b/.test(path);
    if (mayBeStock || NAMES_OLD_TOOL.test(text)) return `${LEGACY}/${path}`;
    return `${OVERRIDES}/${path.replace(/^personas\/agents\//, "personas/")}`;
  }
  if (CODE.test(path)) return likeness === "same" ? "remove" : `${LEGACY}/${path}`;
  if (path.startsWith("tools/")) return isOldPackage && likeness === "same" ? "remove" : "stay";
  if (!isOldPackage || !PROJECT.test(path) || likeness === "added") return "stay";
  return likeness === "same" ? "remove" : `${LEGACY}/${path}`;
}

export function isResource(path: string): boolean {
  return RESOURCE.test(path);
}

export function isOldCode(path: string): boolean {
  return CODE.test(path);
}
