import type { Span } from "oxc-parser";
import type { Signature } from "../parts.ts";
import { type FunctionShape, type Member, named, type Shape, spell, unresolved, unwrap } from "../shape.ts";
import { type Callable, evaluate, patternOf, signatureOf } from "../typescript/evaluate.ts";
import { type Declaration, isExported, type Space } from "../typescript/module.ts";
import { literalValue, textOf } from "../typescript/syntax.ts";
import type { Finder, Group } from "./finder.ts";
import { Findings, type Fix, type Mismatch, type Notes } from "./findings.ts";
import { siteOf } from "./models.ts";
import { insertAt, mend, replaceParams, replaceType } from "./splices.ts";

export function judgeFunction(finder: Finder, signature: Signature, group: Group, findings: Findings): void {
  const [{ space, statement }] = group;
  if (!isExported(group[0])) {
    const exports = group.map((declaration) => insertAt(declaration.statement.start, "export "));
    findings
      .about(signature, finder.placeIn(space.source, statement))
      .drift("missing_in_code", null, "it is declared, and not exported", finder.fix(space.source, exports));
  }
  // Callers see the overloads, and not the body behind them. One that fits is enough.
  const overloads = group.filter(({ node }) => node.type === "TSDeclareFunction");
  const [closest] = (overloads.length > 0 ? overloads : group)
    .map((declaration) => {
      const trial = new Findings();
      judgeForm(finder, signature, declaration, trial);
      return trial;
    })
    .sort((a, b) => a.drift.length - b.drift.length || a.unchecked.length - b.unchecked.length);
  findings.drift.push(
    ...(closest?.drift ?? []).map((drift) => (group.length > 1 ? { ...drift, fix: "it has overloads" } : drift)),
  );
  findings.unchecked.push(...(closest?.unchecked ?? []));
}

/** A declaration's type, and the function that spells it, if that is written in place. */
function formOf({ codebase }: Finder, { node, space, name }: Declaration): { shape: Shape; callable?: Callable & Span } {
  const annotation = node.type === "VariableDeclarator" ? patternOf(node.id).typeAnnotation?.typeAnnotation : undefined;
  const initial = node.type === "VariableDeclarator" ? node.init : node;
  const written = annotation ?? (initial?.type === "TSSatisfiesExpression" ? initial.expression : initial);
  if (written && "params" in written) {
    const generics = (written.typeParameters?.params ?? []).map(
      ({ name: { name: own } }) => [own, named(own, [], () => unresolved(`${own} is a type parameter`))] as const,
    );
    return { shape: signatureOf(written, codebase.scopeOf(space, new Map(generics))), callable: written };
  }
  if (annotation) return { shape: evaluate(annotation, codebase.scopeOf(space)) };
  const value = literalValue(initial);
  return { shape: value === undefined ? unresolved(`${name} has no written type`) : { is: "literal", value } };
}

/** An intended signature, and the function that the code has for it. */
interface Match {
  finder: Finder;
  signature: Signature;
  wanted: Member[];
  have: FunctionShape;
  /** Absent where a named type gives the function its form, which other functions may share. */
  callable: (Callable & Span) | undefined;
  space: Space;
  notes: Notes;
}

function judgeForm(finder: Finder, signature: Signature, declaration: Declaration, findings: Findings): void {
  const notes = findings.about(signature, finder.placeOf([declaration]));
  const { space } = declaration;
  const { shape, callable } = formOf(finder, declaration);
  const have = unwrap(shape);
  if (have.is === "function") {
    const wanted = signature.params.map((param) => finder.memberOf(param, space));
    const match = { finder, signature, wanted, have, callable, space, notes };
    if (wanted.length === have.params.length && !have.params.some(({ rest }) => rest)) compareParams(match);
    else reportOtherParams(match);
    compareResult(match);
  } else if (have.is === "unresolved") notes.unchecked(null, have.why);
  else if (have.is === "object" && have.members.size === 0) notes.unchecked(null, "its type may be callable");
  else notes.drift("type_mismatch", null, `the intent says a function, and the code says ${spell(have)}`, "it must be rewritten");
}

function compareParams({ finder, signature, wanted, have, callable, space: { source }, notes }: Match): void {
  for (const [index, { type }] of signature.params.entries()) {
    const [want, param] = [wanted[index], have.params[index]];
    const site = siteOf(param);
    if (!want || !param || !site) continue;
    const fixOf = (mismatch: Mismatch): Fix | string =>
      finder.fix(source, callable && mend(site, mismatch, finder.writer.type(type)), [type]);
    for (const difference of finder.comparer.member(want, param))
      notes.difference(difference, fixOf, finder.placeIn(site.source, site.node));
  }
}

/** With a parameter more or less, the rest shift. That is one drift, and not one for each. */
function reportOtherParams(match: Match): void {
  const { finder, signature, wanted, have, callable, space, notes } = match;
  const onlyIn = (these: readonly Member[], those: readonly Member[]): string | null =>
    these.find(({ name }) => !those.some((other) => other.name === name))?.name ?? null;
  const lacks = wanted.length > have.params.length;
  const kind = lacks ? "missing_in_code" : wanted.length < have.params.length ? "extra_in_code" : "type_mismatch";
  const splices = callable && replaceParams(space.source, callable, paramsFor(match));
  const types = signature.params.map(({ type }) => type);
  const message = `the intent says ${finder.writer.signature(signature)}, and the code says ${spell(have)}`;
  notes.drift(
    kind,
    lacks ? onlyIn(wanted, have.params) : onlyIn(have.params, wanted),
    message,
    finder.fix(space.source, splices, types),
  );
}

function compareResult({ finder, signature: { returns }, have, callable, space, notes }: Match): void {
  const result = (type: Shape): Member => ({ name: "returns", optional: false, type: () => type });
  const annotation = callable?.returnType?.typeAnnotation;
  // An async function that returned anything but a promise would not compile.
  const staysAsync = callable && "async" in callable && callable.async && !returns.startsWith("Promise<");
  const splices = annotation && [replaceType(space.source, annotation, finder.writer.type(returns))];
  const fixOf = (): Fix | string => (staysAsync ? "the function is async" : finder.fix(space.source, splices, [returns]));
  for (const difference of finder.comparer.member(result(finder.shapeOf(returns, space)), result(have.returns)))
    notes.difference(difference, fixOf, annotation && finder.placeIn(space.source, annotation));
}

/** The intended parameters. One that the code already has right keeps its text, with its name and default value. */
function paramsFor({ finder, signature: { params }, wanted, have }: Match): string[] {
  const intended = new Set(params.map(({ name }) => name));
  return params.map((param, index) => {
    const inPlace = have.params[index];
    const known =
      have.params.find(({ name }) => name === param.name) ?? (inPlace && !intended.has(inPlace.name) ? inPlace : undefined);
    const site = siteOf(known);
    const want = wanted[index];
    const fits = known && want && !known.rest && finder.comparer.member(want, known).every(({ kind }) => kind === "unchecked");
    return fits && site ? textOf(site.source, site.node) : finder.writer.field(param);
  });
}
