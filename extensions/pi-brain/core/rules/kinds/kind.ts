import type { ImportResolver } from "../../syntax/resolve.ts";
import type { Source } from "../../syntax/source.ts";

/** One file of a change, by its path from the root of the folder in which the rule applies. */
export interface ChangedFile {
  path: string;
  /** Absent where there is no file or it is not text, and wherever no rule reads text. */
  before?: Source | undefined;
  after?: Source | undefined;
  /** In a merge, the other side's version. */
  theirs?: Source | undefined;
}

/** What a rule may ask about the repository. Each answer costs, so it is fetched on first use. */
export interface Surroundings {
  imports(): Promise<ImportResolver>;
  /** The files that this change, or an earlier part of the same branch, adds or edits. */
  changedInBranch(): Promise<readonly string[]>;
  /** Those of the change's files that were committed, and that it leaves different or gone. */
  alteredCommitted(paths: readonly string[]): Promise<readonly string[]>;
}

export interface Hit {
  path: string;
  line: number;
  /** Follows "The change": "adds text matching /eval/". */
  what: string;
  wayForward: string;
  /**
   * - `stops`: never allowed.
   * - `asks`: allowed on the person's yes.
   * - `reminds`: must be put right by the end of the branch.
   * - `informs`: nothing is known to be wrong.
   */
  force: "stops" | "asks" | "reminds" | "informs";
  /** For something in a file's text: what it is, wherever it stands. */
  identity?: string;
  /** The rule could not be applied, which is not the same as a violation. */
  isUnchecked?: true;
}

/** A kind of rule: one header key of a constraint. To add one, write a file like its neighbours and list it in `all.ts`. */
export interface RuleKind {
  key: string;
  /** What else people call the key. */
  aliases: readonly string[];
  /** Its value is `true` or `false`, and not a list. */
  isSwitch?: true;
  /** It judges what files say, so it needs their text, and covers every path unless `globs` say otherwise. */
  readsText?: true;
  /** Whether it can say anything about a file. Absent if it can about every file. */
  canRead?(path: string): boolean;
  /** What it stops, for the person who approves it. Follows "a change that". */
  explain(values: readonly string[]): string;
  /** Why a value cannot work, and the fix. Asked at approval and by `sync`, so it may load a parser. */
  fault?(value: string, paths: readonly string[]): string | undefined;
  /** `files` are those of the change that the rule covers. */
  judge(values: readonly string[], files: readonly ChangedFile[], surroundings: Surroundings): Promise<Hit[]> | Hit[];
}

export const quoted = (values: readonly string[], word = "or"): string => values.map((value) => `\`${value}\``).join(` ${word} `);
