import { formatProblem } from "../../core/problems.ts";
import { commandGuards } from "../../core/rules/judge.ts";
import { nameRule, type Rule } from "../../core/rules/rules.ts";
import { joinLines } from "../../core/text.ts";
import type { Checkout } from "../commits/checkout.ts";
import type { Context } from "../context.ts";

function reasonOf(rule: Rule): string {
  const { must, lost, page } = rule;
  const cause = lost.includes("commands")
    ? `Its commands cannot be read. Mend ${page.problems.map(formatProblem)[0]}`
    : page.gist;
  return must
    ? `Under the constraint ${nameRule(rule)}, this command runs only on the person's yes. ${cause}`
    : `Warning: the constraint ${nameRule(rule)} advises against this command. ${cause}`;
}

/** Why a shell command may not run, or else what to add to its result. */
export async function gateCommand(
  context: Context,
  { roots, project, rules }: Checkout,
  command: string,
): Promise<{ blocked: string } | { note: string }> {
  // From the home, a command can reach any scope's code with a `cd`.
  const here =
    project === undefined ? [{ isHome: true, hasScope: () => true }] : roots.filter(({ folder }) => folder === project);
  const guards = commandGuards(rules, here, command);
  const reasons = guards.filter(({ must }) => must).map(reasonOf);
  const allowed = { note: joinLines(guards.filter(({ must }) => !must).map(reasonOf)) };
  if (reasons.length === 0) return allowed;
  if (!context.person)
    return {
      blocked: joinLines(reasons, "There is nobody to ask here. Leave it for them to run, and note it with brain_capture."),
    };
  const agreed = await context.person.confirm("Let the agent run this command?", joinLines(reasons, `\n${command}`));
  return agreed ? allowed : { blocked: joinLines(reasons, "The person said no. Ask them how to go on.") };
}
