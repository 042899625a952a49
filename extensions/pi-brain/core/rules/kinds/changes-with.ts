import { globFault, globMatcher } from "../globs.ts";
import { quoted, type RuleKind } from "./kind.ts";

export const changesWith: RuleKind = {
  key: "changes_with",
  aliases: ["changedwith", "requireschange", "requireschanges"],
  explain: (globs) => `comes without a change to ${quoted(globs)} in the same branch`,
  fault: globFault,
  async judge(globs, files, { changedInBranch }) {
    const isCompanion = globMatcher(globs);
    const lonely = files.filter(({ path }) => !isCompanion(path));
    if (lonely.length === 0 || (await changedInBranch()).some(isCompanion)) return [];
    const what = `has no change to ${quoted(globs)} beside it`;
    return lonely.map(({ path }) => ({ path, line: 1, what, wayForward: "Make that change in this branch.", force: "reminds" }));
  },
};
