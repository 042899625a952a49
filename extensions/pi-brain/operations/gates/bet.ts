import { type Approvals, isInForce } from "../../core/approval/standing.ts";
import { appliesIn, nameRule, type Rule, type ScopedFile } from "../../core/rules/rules.ts";
import { listOf } from "../../core/yaml/values.ts";
import type { SeenPages } from "./seen.ts";

/** Tells an agent that has met an open bet when it changes code which no commitment covers, once for each file. */
export function noteOnBet(rules: readonly Rule[], places: readonly ScopedFile[], approvals: Approvals, seen: SeenPages): string {
  const file = places.find(({ isHome }) => !isHome);
  if (!file || places.some(({ isHome, path }) => isHome && path.startsWith("wiki/"))) return "";
  const commitments = rules.filter((rule) => isInForce(rule.page, approvals) && appliesIn(rule, file));
  if (commitments.some((rule) => rule.authorizes(file.path))) return "";
  const bet = commitments.findLast(
    ({ page }) =>
      page.kind === "bet" &&
      listOf(page.fields, "authorizes").length > 0 &&
      (seen.wasSent(page.path) || seen.transcript().some((text) => text.includes(page.path))),
  );
  const note =
    bet &&
    `${file.path} is outside the \`authorizes\` of the bet ${nameRule(bet)}. If this change is part of that work, tell the person.`;
  return note && seen.isNews(note) ? note : "";
}
