import type { Rule } from "./rules.ts";

/** What a constraint stops, in plain words: a list with one line for each of its keys. None for prose. */
export function whatItStops({ globs, checks, commands }: Rule): string[] {
  const lines = checks.map(({ kind, values }) => `- in ${globs.join(", ")}, a change that ${kind.explain(values)}`);
  const asked = commands.map((pattern) => `/${pattern}/`).join(" or ");
  return asked ? [...lines, `- a shell command of the agent's that matches ${asked}, unless you say yes to it`] : lines;
}
