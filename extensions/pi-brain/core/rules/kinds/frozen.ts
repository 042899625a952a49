import type { RuleKind } from "./kind.ts";

export const frozen: RuleKind = {
  key: "frozen",
  aliases: ["freeze", "immutable", "appendonly"],
  isSwitch: true,
  explain: () => "edits, renames or deletes a committed file. New files may be added",
  judge: async (_values, files, { alteredCommitted }) =>
    (await alteredCommitted(files.map(({ path }) => path))).map((path) => ({
      path,
      line: 1,
      what: "changes or deletes a committed file that is frozen",
      wayForward: "Restore it with `git restore`, and put the change in a new file.",
      force: "stops",
    })),
};
