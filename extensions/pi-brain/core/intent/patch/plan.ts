import type { Edit } from "../../edits.ts";
import { applySplices, type Splice, withLineEndsOf } from "../../text.ts";
import { withFiles } from "../checkout.ts";
import { type Drift, type Findings, type Fix, labelOf, type Subject } from "../drift/findings.ts";
import type { Target } from "../targets.ts";
import { TypeCheck } from "../typescript/errors.ts";

export interface Patch {
  edits: (Edit & { after: string })[];
  /** The drift that the edits leave. Its `fix` says why. */
  remaining: Drift[];
}

/** Names one drift across runs, wherever its line has moved. */
export const identityOf = ({ kind, name, field, message }: Drift): string => JSON.stringify([kind, name, field, message]);
const subjectOf = ({ name, field }: Pick<Drift, "name" | "field">): string => JSON.stringify([name, field]);

/** The files as some patches would leave them, and the drift that is then left. */
interface Trial {
  files: ReadonlyMap<string, string>;
  drift: Drift[];
}

/**
 * Works out the edits that bring code in line. All the drift of one model, function or endpoint is one patch.
 * A patch is made whole or not at all, and only if it removes its drift, causes no other, and adds no type error.
 */
export function planPatch(subject: Subject, { compare }: Target, findings: Findings, isWanted: (drift: Drift) => boolean): Patch {
  const refusals = new Map<string, string>();
  const patches = Map.groupBy(
    findings.drift.filter((drift) => isWanted(drift) && !drift.isUnwritten),
    ({ name }) => name,
  );
  for (const [name, drifts] of patches) {
    const stuck = drifts.find(({ fix }) => typeof fix === "string");
    if (stuck) refusals.set(name, `it is patched together with ${labelOf(stuck)}, or not at all`);
  }
  const known = new Set([...findings.drift, ...findings.unchecked].map(subjectOf));
  const typeCheck = new TypeCheck(subject.checkout);

  function attempt(names: readonly string[]): Trial | string {
    const isPatched = (drift: Drift): boolean => names.includes(drift.name) && isWanted(drift) && !drift.isUnwritten;
    // A fix to a JSON or YAML file changes the document that was read, so each attempt reads it anew.
    const { drift: current } = findings.drift.some(({ fix }) => typeof fix !== "string" && "mutate" in fix)
      ? compare(subject)
      : findings;
    const files = patchFiles(
      subject,
      current.filter(isPatched).flatMap(({ fix }) => (typeof fix === "string" ? [] : fix)),
    );
    const after = compare({ ...subject, checkout: withFiles(subject.checkout, files) });
    const left = [...after.drift.filter(({ isUnwritten }) => !isUnwritten), ...after.unchecked];
    // A base type or a shared schema may be right for one block and wrong for another. Mending it would only move the drift.
    const harmed = left.find((found) => !known.has(subjectOf(found)) && !names.includes(found.name));
    if (harmed) return `the same code must also suit ${harmed.name}`;
    const mended = new Set(current.filter(isPatched).map(subjectOf));
    if (left.some((found) => mended.has(subjectOf(found)) || !known.has(subjectOf(found)))) return "patching does not remove it";
    return typeCheck.objection(files) ?? { files, drift: after.drift };
  }

  let accepted: string[] = [];
  let result: Trial = { files: new Map(), drift: findings.drift };
  /** Halves a group until the patches that fail are on their own. */
  function admit(names: readonly string[]): void {
    const trial = names.length > 0 && attempt([...accepted, ...names]);
    if (typeof trial === "object") [accepted, result] = [[...accepted, ...names], trial];
    else if (trial && names.length === 1) refusals.set(names[0] ?? "", trial);
    else if (trial) for (const half of [names.slice(0, names.length >> 1), names.slice(names.length >> 1)]) admit(half);
  }
  const possible = [...patches.keys()].filter((name) => !refusals.has(name));
  admit(possible);
  // One patch may have failed only for want of another, such as the type that it names.
  if (accepted.length > 0) admit(possible.filter((name) => !accepted.includes(name)));

  const edits = [...result.files].map(([path, after]) => ({ path, before: subject.checkout.read(path), after }));
  return {
    edits: edits.filter(({ before, after }) => before !== after),
    remaining: result.drift.map((drift) =>
      typeof drift.fix === "string" ? drift : { ...drift, fix: refusals.get(drift.name) ?? drift.fix },
    ),
  };
}

export function patchFiles({ checkout }: Pick<Subject, "checkout">, fixes: readonly Fix[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const [path, own] of Map.groupBy(fixes, (fix) => fix.path)) {
    const before = checkout.read(path);
    const textual = own.filter((fix) => "splices" in fix);
    const structural = own.filter((fix) => "mutate" in fix);
    for (const fix of structural) fix.mutate();
    // Two models that inherit one wrong field ask for the same splice.
    const splices = new Map(textual.flatMap((fix) => fix.splices).map((splice) => [JSON.stringify(splice), splice]));
    const after = structural[0]?.document.rewritten() ?? splice(before ?? "", [...splices.values()]);
    files.set(path, before === undefined ? ((textual[0]?.opening ?? "") + after).trimStart() : after);
  }
  return files;
}

/** An insertion goes before a removal that starts at the same place, or it would be lost in it. */
function splice(text: string, splices: readonly Splice[]): string {
  const adapted = splices.map((each) => ({ ...each, text: withLineEndsOf(text, each.text) }));
  return applySplices(
    text,
    adapted.toSorted((a, b) => a.end - b.end),
  );
}
