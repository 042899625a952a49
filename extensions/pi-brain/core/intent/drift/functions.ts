import type { Span } from "oxc-parser";
import type { Signature } from "../parts.ts";
import { type FunctionShape, type Member, named, type Shape, spell, unresolved, unwrap } from "../shape.ts";
import { type Callable, evaluate, patternOf, signatureOf } from "../typescript/evaluate.ts";
import { type Declaration, isExported } from "../typescript/module.ts";
import { literalValue, textOf } from "../typescript/syntax.ts";
import type { Finder, Group } from "./finder.ts";
import { Findings, type Fix, type Mismatch } from "./findings.ts";
import { siteOf } from "./models.ts";
import { insertAt, replace, replaceParams, retype, toggleOptional } from "./splices.ts";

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

function judgeForm(finder: Finder, signature: Signature, declaration: Declaration, findings: Findings): void {
  const notes = findings.about(signature, finder.placeOf([declaration]));
  const { source } = declaration.space;
  const { shape, callable } = formOf(finder, declaration);
  const have = unwrap(shape);
  if (have.is === "unresolved") return void notes.unchecked(null, have.why);
  if (have.is === "object" && have.members.size === 0) return void notes.unchecked(null, "its type may be callable");
  if (have.is !== "function")
    return void notes.drift(
      "type_mismatch",
      null,
      `the intent says a function, and the code says ${spell(have)}`,
      "it must be rewritten",
    );

  const { params, returns } = signature;
  const wanted = params.map((param) => finder.memberOf(param, declaration.space));
  if (wanted.length !== have.params.length || have.params.some(({ rest }) => rest)) {
    const [lacking, extra] = [
      wanted.find(({ name }) => !have.params.some((other) => other.name === name)),
      have.params.find(({ name }) => !wanted.some((other) => other.name === name)),
    ];
    const [kind, field] =
      wanted.length > have.params.length
        ? (["missing_in_code", lacking] as const)
        : wanted.length < have.params.length
          ? (["extra_in_code", extra] as const)
          : (["type_mismatch", extra] as const);
    const fix = finder.fix(
      source,
      callable && replaceParams(source, callable, paramsFor(finder, signature, wanted, have)),
      params.map(({ type }) => type),
    );
    notes.drift(
      kind,
      field?.name ?? null,
      `the intent says ${finder.writer.signature(signature)}, and the code says ${spell(have)}`,
      fix,
    );
  } else {
    for (const [index, want] of wanted.entries()) {
      const site = siteOf(have.params[index]);
      const type = params[index]?.type ?? "";
      const fixOf = ({ kind }: Mismatch): Fix | string =>
        finder.fix(
          source,
          callable &&
            site &&
            (kind === "type_mismatch" ? retype(site.node, finder.writer.type(type)) : toggleOptional(source, site.node)),
          [type],
        );
      for (const difference of finder.comparer.member(want, have.params[index] ?? want))
        notes.difference(difference, fixOf, site && finder.placeIn(site.source, site.node));
    }
  }

  const result = (type: Shape) => ({ name: "returns", optional: false, type: (): Shape => type });
  const annotation = callable?.returnType?.typeAnnotation;
  // An async function that returned anything but a promise would not compile.
  const staysAsync = callable && "async" in callable && callable.async && !returns.startsWith("Promise<");
  for (const difference of finder.comparer.member(result(finder.shapeOf(returns, declaration.space)), result(have.returns)))
    notes.difference(
      difference,
      () =>
        staysAsync
          ? "the function is async"
          : finder.fix(source, annotation && [replace(annotation, finder.writer.type(returns))], [returns]),
      annotation && finder.placeIn(source, annotation),
    );
}

/** The intended parameters. One that the code already has right keeps its text, with its name and default value. */
function paramsFor(finder: Finder, { params }: Signature, wanted: readonly Member[], have: FunctionShape): string[] {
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
