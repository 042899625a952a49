import { formatPlace } from "../parts.ts";
import { type Declared, Finder, type Group } from "./finder.ts";
import { Findings, type Subject } from "./findings.ts";
import { judgeFunction } from "./functions.ts";
import { reportMissing } from "./missing.ts";
import { judgeModel } from "./models.ts";

/** Holds TypeScript declarations to the models and the functions. */
export function typesDrift(subject: Subject): Findings {
  const finder = new Finder(subject);
  const parts = [...subject.intent.models, ...subject.intent.functions];
  const findings = new Findings();
  findings.compared = parts.length;
  for (const part of parts) {
    const [group, ...namesakes] = finder.groupsOf(part);
    if (group && namesakes.length > 0) judgeNamesakes(finder, part, [group, ...namesakes], findings);
    else if (group) judge(finder, part, group, findings);
  }
  reportMissing(
    finder,
    parts.filter((part) => finder.groupsOf(part).length === 0),
    findings,
  );
  return findings;
}

function judge(finder: Finder, part: Declared, group: Group, findings: Findings): Findings {
  if (part.is === "model") judgeModel(finder, part, group, findings);
  else judgeFunction(finder, part, group, findings);
  return findings;
}

/** Where several things have the name, it has drifted only if all of them have, and matches only if all of them do. */
function judgeNamesakes(finder: Finder, part: Declared, groups: readonly [Group, ...Group[]], findings: Findings): void {
  const trials = groups.map((group) => judge(finder, part, group, new Findings()));
  const places = groups.slice(0, 3).map((group) => formatPlace(finder.placeOf(group)));
  const advice = `${part.name} is declared in ${groups.length} places (${places.join(", ")}). Name the right file under \`implemented_in\``;
  const [closest] = trials.toSorted((a, b) => a.drift.length - b.drift.length);
  if (closest?.drift.length) findings.drift.push(...closest.drift.map((drift) => ({ ...drift, fix: advice })));
  else if (trials.some(({ drift, unchecked }) => drift.length + unchecked.length > 0))
    findings.about(part, finder.placeOf(groups[0])).unchecked(null, advice);
}
