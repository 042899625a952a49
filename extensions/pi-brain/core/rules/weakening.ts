import type { Entry } from "../pages/entry.ts";
import { listOf, textOf, wordOf } from "../yaml/values.ts";
import { expandBraces } from "./globs.ts";
import { guard } from "./kinds/all.ts";
import { quoted } from "./kinds/kind.ts";
import { isProse, type Rule, toRule } from "./rules.ts";
import { isGranted } from "./waivers.ts";

export interface Weakening {
  /** The page after the change, or before it if it was deleted. */
  page: Entry;
  /** Follows the page's name: "is lowered from must to may". */
  how: string;
}

const SEVERITIES = ["may", "should", "must"];

function severityOf({ page, must }: Rule): string {
  return must ? "must" : wordOf(page.fields, "severity");
}

/** Paths that stand for all that a glob matches. A rule that holds them is taken to hold the rest. */
function witnessesOf(glob: string): string[] {
  const filled = expandBraces(glob).flatMap((one) => (/\*[^/]*$/.test(one) ? one : [one, `${one}/**`]));
  return filled
    .flatMap((one) => [one.replaceAll("**/", ""), one.replaceAll("**", "~/~/~")])
    .map((one) => one.replace(/\*+/g, "~"));
}

const without = (all: readonly string[], some: readonly string[]): string[] => all.filter((value) => !some.includes(value));
const exclusions = (values: readonly string[]): string[] => values.filter((value) => value.startsWith("!"));

function lossesOf(old: Rule, next: Rule): string[] {
  if (next.page.kind === "") return ["can no longer be read"];
  if (!next.binds)
    return [
      next.page.kind === "constraint" ? `is no longer in force: its status is ${next.page.status}` : "is no longer a constraint",
    ];
  const losses: string[] = [];
  const note = (what: string, values: readonly string[]): void => {
    if (values.length > 0) losses.push(`${what} ${quoted(values, "and")}`);
  };
  if (SEVERITIES.indexOf(severityOf(next)) < SEVERITIES.indexOf(severityOf(old)))
    losses.push(`is lowered from ${severityOf(old)} to ${severityOf(next)}`);
  if (next.scope !== old.scope && next.scope !== "org")
    losses.push(`applies in ${next.scope}, and no longer in all of ${old.scope}`);
  const dropped = without(old.globs, [...next.globs, ...exclusions(old.globs)]);
  note(
    "no longer covers all of",
    dropped.filter((glob) => !witnessesOf(glob).every(next.constrains)),
  );
  note("now leaves out", without(exclusions(next.globs), old.globs));
  note("no longer holds the commands", without(old.commands, next.commands));
  for (const { kind, values } of old.checks) {
    const now = next.checks.find((check) => check.kind === kind)?.values;
    if (!now)
      losses.push(
        kind === guard
          ? "no longer asks for a commitment"
          : `drops \`${kind.key}\`${kind.isSwitch ? "" : `: ${quoted(values, "and")}`}`,
      );
    else if (kind.key === "changes_with") note("is now also met by a change to", without(now, values));
    else {
      note(`drops from \`${kind.key}\``, without(values, [...now, ...exclusions(values)]));
      note(`adds to \`${kind.key}\` the exception`, without(exclusions(now), values));
    }
  }
  // Nothing but a reader can tell whether new words ask for less.
  if (isProse(old) && old.page.gist !== next.page.gist) losses.push(`has a new statement, in place of "${old.page.gist}"`);
  return losses;
}

/** Every way in which a change to some pages lets more through than before. A page that moved is followed by its title. */
export function weakenings(changes: readonly { before?: Entry | undefined; after?: Entry | undefined }[]): Weakening[] {
  const arrived = changes.flatMap(({ before, after }) => (after && !before ? after : []));
  return changes.flatMap(({ before, after }): Weakening[] => {
    if (after && isGranted(after)) {
      const termsOf = ({ fields }: Entry): string => {
        const until = textOf(fields, "until");
        return `${quoted(listOf(fields, "globs"), "and")} from ${textOf(fields, "waives")}, ${until ? `until ${until}` : "with no end date"}`;
      };
      return before && isGranted(before) && termsOf(before) === termsOf(after)
        ? []
        : [{ page: after, how: `now excuses ${termsOf(after)}` }];
    }
    if (!before || !toRule(before).binds) return [];
    const page = after ?? arrived.find(({ title, kind }) => title === before.title && kind === before.kind);
    return page ? lossesOf(toRule(before), toRule(page)).map((how) => ({ page, how })) : [{ page: before, how: "is deleted" }];
  });
}
