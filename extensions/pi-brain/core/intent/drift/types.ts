import { formatPlace } from "../parts.ts";
import { syntaxFault } from "../typescript/compiler.ts";
import type { Candidate } from "../typescript/search.ts";
import type { Declared } from "./candidates.ts";
import { Finder } from "./finder.ts";
import { Findings, type Subject } from "./findings.ts";
import { judgeFunction } from "./functions.ts";
import { reportMissing } from "./missing.ts";
import { judgeModel } from "./models.ts";

/** Holds the code's types, schemas, tables and functions to the models and the functions. */
export function typesDrift(subject: Subject): Findings {
  const parts = [...subject.intent.models, ...subject.intent.functions];
  const findings = new Findings();
  if (parts.length === 0) return findings;
  const finder = new Finder(subject);
  findings.compared = parts.length;
  for (const part of parts) {
    const [found, ...namesakes] = finder.declarationsOf(part);
    if (!found) reportMissing(finder, part, findings);
    else if (namesakes.length > 0) judgeNamesakes(finder, part, [found, ...namesakes], findings);
    else judge(finder, part, found, findings);
  }
  findings.missingPackages = finder.program.missing;
  return findings;
}

function judge(finder: Finder, part: Declared, found: Candidate, findings: Findings): Findings {
  // The parser guesses its way past an error, and a guess is no ground for a verdict.
  const fault = found.node && syntaxFault(found.node.getSourceFile());
  if (fault) findings.about(part, found).unchecked(null, `${found.path} does not parse (${fault})`);
  else if (part.is === "model") judgeModel(finder, part, found, findings);
  else judgeFunction(finder, part, found, findings);
  return findings;
}

/** Where several things have the name, it has drifted only if all of them have, and matches only if all of them do. */
function judgeNamesakes(finder: Finder, part: Declared, all: readonly [Candidate, ...Candidate[]], findings: Findings): void {
  const trials = all.map((found) => judge(finder, part, found, new Findings()));
  const way = all.every(({ form }) => form === "method") ? "Name it as `Class.method`, or its" : "Name the right";
  const advice = `${part.name} is declared in ${all.length} places (${all.slice(0, 3).map(formatPlace).join(", ")}). ${way} file under \`implemented_in\``;
  const [closest] = trials.toSorted((a, b) => a.drift.length - b.drift.length);
  if (closest?.drift.length) findings.drift.push(...closest.drift.map((drift) => ({ ...drift, fix: advice })));
  else if (trials.some(({ drift, unchecked }) => drift.length + unchecked.length > 0))
    findings.about(part, all[0]).unchecked(null, advice);
}
