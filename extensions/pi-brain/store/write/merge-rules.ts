import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { BrainError, isUnwritable } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { INBOX } from "../../core/pages/paths.ts";
import { readBytes } from "../disk/files.ts";
import { readResource } from "../home/resources.ts";

const mentions = (file: string, text: string): boolean => readBytes(file)?.includes(text) ?? false;

/**
 * Homes from the earlier tool have no merge rules, so two clones that each capture would conflict.
 * This gives the rules to this clone alone, where they change no file of the home. Rules of its own win.
 */
export async function ensureMergeRules(root: string): Promise<void> {
  try {
    if (mentions(join(root, ".gitattributes"), INBOX) || mentions(join(root, ".git/info/attributes"), INBOX)) return;
    const { git } = await late(() => import("../git/run.ts"));
    const [found = "", prefix = ""] = (await git(root, ["rev-parse", "--git-path", "info/attributes", "--show-prefix"])).split(
      "\n",
    );
    if (!(await git(root, ["check-attr", "merge", "--", INBOX])).endsWith(": unspecified")) return;
    // In a pattern `?` stands for any character, which spares quoting a folder's spaces and brackets.
    const folder = prefix.replace(/[ *[\\"#!]/g, "?");
    const file = resolve(root, found);
    if (mentions(file, folder + INBOX)) return;
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `\n${readResource(undefined, "templates/home/gitattributes").replace(/^(?=\w)/gm, () => folder)}`);
  } catch (error) {
    // A home outside git never merges, and a read-only .git must not cost anyone a note.
    if (!(error instanceof BrainError) && !isUnwritable(error)) throw error;
  }
}
