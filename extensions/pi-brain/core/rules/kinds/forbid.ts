import { matchingLines } from "../patterns.ts";
import { addedBy } from "./added.ts";
import type { RuleKind } from "./kind.ts";

export const forbid: RuleKind = {
  key: "forbid",
  aliases: [
    "forbidden",
    "forbidtext",
    "forbidpatterns",
    "forbiddenpatterns",
    "forbidregex",
    "prohibit",
    "prohibited",
    "ban",
    "banned",
    "deny",
    "disallow",
  ],
  readsText: true,
  explain: (patterns) => `adds text matching ${patterns.map((pattern) => `/${pattern}/`).join(" or ")}`,
  judge: (patterns, files) =>
    patterns.flatMap((pattern) => {
      const what = `adds text matching /${pattern}/`;
      return addedBy(
        files,
        (source) => matchingLines(pattern, source.text).map(({ line, text }) => ({ line, what, identity: text })),
        "Do it another way.",
      );
    }),
};
