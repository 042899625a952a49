import { changesWith } from "./changes-with.ts";
import { forbid } from "./forbid.ts";
import { forbidCode } from "./forbid-code.ts";
import { forbidImports } from "./forbid-imports.ts";
import { frozen } from "./frozen.ts";
import type { RuleKind } from "./kind.ts";

export const RULE_KINDS: readonly RuleKind[] = [forbid, forbidCode, forbidImports, frozen, changesWith];

/** What `globs` mean when no other key goes with them. Files that a commitment authorizes never reach it. */
export const guard: RuleKind = {
  key: "globs",
  aliases: ["paths", "path", "files", "include", "includes", "applyto"],
  explain: () => "no approved commitment authorizes, unless you say yes to it",
  judge: (_values, files) =>
    files.map(({ path }) => ({
      path,
      line: 1,
      what: "is made with no commitment in force that authorizes it",
      wayForward: "Approve one whose `authorizes` covers this path.",
      force: "asks",
    })),
};
