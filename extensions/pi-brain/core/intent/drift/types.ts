import { Finder } from "./finder.ts";
import { Findings, type Subject } from "./findings.ts";
import { judgeFunction } from "./functions.ts";
import { judgeModel } from "./models.ts";

/** Holds TypeScript declarations to the models and the functions. */
export function typesDrift(subject: Subject): Findings {
  const finder = new Finder(subject);
  const findings = new Findings();
  for (const model of subject.intent.models)
    finder.compare(model, findings, (group, trial) => judgeModel(finder, model, group, trial));
  for (const signature of subject.intent.functions)
    finder.compare(signature, findings, (group, trial) => judgeFunction(finder, signature, group, trial));
  return findings;
}
