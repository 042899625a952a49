import type { Node, SignatureDeclaration, Type } from "typescript6";
import { isScript } from "../checkout.ts";
import type { Mismatch } from "../compare.ts";
import { areReordered, nameKey } from "../names.ts";
import type { Signature } from "../parts.ts";
import { mendMember, mendType } from "../patch/mend.ts";
import { insertAt, replaceParams } from "../patch/splices.ts";
import { type FunctionShape, type Member, type Shape, spell, unwrap } from "../shape.ts";
import { isExported } from "../typescript/module.ts";
import type { Candidate } from "../typescript/search.ts";
import { bare, decoratorsOf, descendantsOf, isFunction, isPrivate, nameOf, ts } from "../typescript/syntax.ts";
import { reportBodiless } from "./bodies.ts";
import type { Finder } from "./finder.ts";
import { Findings, type Fix, type Notes } from "./findings.ts";

/** An intended signature, and the function that the code has for it. */
interface Match {
  finder: Finder;
  signature: Signature;
  wanted: Member[];
  returns: Shape;
  have: FunctionShape;
  /** Absent where a named type gives the function its form, which other functions may share. */
  own: SignatureDeclaration | undefined;
  /** What its body calls the parameters, which a named type or an overload may call otherwise. */
  bodyNames: string[];
  notes: Notes;
}

export function judgeFunction(finder: Finder, signature: Signature, found: Candidate, findings: Findings): void {
  const { node } = found;
  if (!node) return;
  const { checker, reader } = finder.program;
  const notes = findings.about(signature, found);
  const type =
    found.form === "holder"
      ? inheritedMethod(finder, node, found.name, notes)
      : checker.getTypeAtLocation(node).getNonNullableType();
  if (!type) return;
  const forms = type.getCallSignatures().map((each) => reader.signature(each));
  if (forms.length === 0) {
    const have = unwrap(reader.inferred(type));
    if (have.is === "unresolved") notes.unchecked(null, have.why);
    else
      notes.drift("type_mismatch", null, `the intent says a function, and the code says ${spell(have)}`, "it must be rewritten");
    return;
  }
  reportUnusable(finder, found, found.form === "holder" ? (type.symbol?.valueDeclaration ?? node) : node, notes);

  // Callers see the overloads, and not the body behind them. One that fits is enough.
  const types = finder.typesBeside(found);
  const [closest] = forms
    .map((have) => {
      const trial = new Findings();
      const own =
        have.node &&
        ts.findAncestor(have.node, (each) => each === node) &&
        !ts.findAncestor(have.node.parent, (each) => (each === node ? "quit" : isFunction(each)))
          ? have.node
          : undefined;
      const wanted = signature.params.map((param) => types.memberOf(param));
      const match = {
        finder,
        signature,
        wanted,
        returns: types.shapeOf(signature.returns),
        have,
        own,
        bodyNames: forms.length === 1 ? bodyNamesOf(node) : [],
        notes: trial.about(signature, found),
      };
      compareParams(match);
      compareResult(match);
      return trial;
    })
    .sort((a, b) => a.drift.length - b.drift.length || a.unchecked.length - b.unchecked.length);
  findings.drift.push(
    ...(closest?.drift ?? []).map((drift) => (forms.length > 1 ? { ...drift, fix: "it has overloads" } : drift)),
  );
  findings.unchecked.push(...(closest?.unchecked ?? []));
}

/** A method that its class or object does not spell itself. */
function inheritedMethod({ program: { checker, reader } }: Finder, holder: Node, name: string, notes: Notes): Type | undefined {
  const type = checker.getTypeAtLocation(holder);
  const method = type.getProperty(name);
  if (method) return checker.getTypeOfSymbol(method);
  const shape = reader.structure(type);
  const doubt = shape.is === "unresolved" ? shape.why : shape.is === "object" && shape.gap;
  if (doubt) notes.unchecked(null, doubt);
  else notes.drift("missing_in_code", null, `${nameOf(holder)} has no such method`, "a method is written with its class");
  return undefined;
}

/** A function that has the right types may still be none that anything can call. */
function reportUnusable(finder: Finder, found: Candidate, node: Node, notes: Notes): void {
  const statement = ts.findAncestor(node, ts.isStatement);
  if (found.form === "value" && statement && !isExported(node)) {
    const source = node.getSourceFile();
    // One `export` would make a module of a CommonJS file or a script, and so change all of it.
    const fix =
      ts.isExternalModule(source) || !isScript(found.path)
        ? finder.fix(source, [insertAt(statement.getStart(), "export ")])
        : "its file is no ES module";
    notes.drift("missing_in_code", null, "it is declared, and not exported", fix);
  }
  if (isPrivate(node)) notes.drift("missing_in_code", null, "it is private", "whether it may be public is for a person to say");
  // Built output only ever declares its functions, and a package's method is none of the repository's code.
  if (!finder.subject.onlyFile && finder.placeOf(node)) reportBodiless(finder.program, node, notes);
}

function bodyNamesOf(node: Node): string[] {
  const value = (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) && node.initializer;
  const forms: Node[] = value ? [bare(value)] : [];
  if (isFunction(node)) node.parent.forEachChild((each) => void (nameOf(each) === nameOf(node) && forms.push(each)));
  const written = forms.filter(isFunction).find(({ body }) => body);
  return (written?.parameters ?? []).map(nameOf).filter((name) => name !== "this");
}

/** The names that a function's body reads. */
function wordsIn(own: SignatureDeclaration): Set<string> {
  return new Set(
    (isFunction(own) && own.body ? descendantsOf(own.body) : [])
      .filter(ts.isIdentifier)
      .filter((word) => !ts.isPropertyAccessExpression(word.parent) || word.parent.expression === word)
      .map(({ text }) => text),
  );
}

/** A parameter that the body knows by another name may be another value, and no type error would show that. */
function doubtAbout(own: SignatureDeclaration, want: Member, have: Member): string | undefined {
  return nameKey(want.name) !== nameKey(have.name) && wordsIn(own).has(have.name)
    ? `its body uses ${have.name}, which may not be the intent's ${want.name}`
    : undefined;
}

function compareParams(match: Match): void {
  const { finder, signature, wanted, have, own, bodyNames, notes } = match;
  const message = (): string => `the intent says ${finder.writer.signature(signature)}, and the code says ${spell(have)}`;
  const intended = wanted.map(({ name }) => name);
  const isMoved = [have.params.map(({ name }) => name), bodyNames].some((names) => areReordered(intended, names));
  const moved = "its callers pass their arguments by position, and must change with it";
  if (wanted.length !== have.params.length || have.params.some(({ rest }) => rest)) {
    // With a parameter more or less, the rest shift. That is one drift, and not one for each.
    const lacks = wanted.length > have.params.length;
    const [these, those] = lacks ? [wanted, have.params] : [have.params, wanted];
    const name = these.find((param) => !those.some((other) => other.name === param.name))?.name ?? null;
    const kind = lacks ? "missing_in_code" : wanted.length < have.params.length ? "extra_in_code" : "type_mismatch";
    return void notes.drift(kind, name, message(), isMoved && own && isFunction(own) && own.body ? moved : otherParams(match));
  }
  if (isMoved)
    return void notes.drift(
      "type_mismatch",
      null,
      `its parameters are in another order: ${message()}`,
      own && !(isFunction(own) && own.body) && bodyNames.length === 0 ? otherParams(match) : moved,
    );

  for (const [index, want] of wanted.entries()) {
    const [param, type = ""] = [have.params[index], signature.params[index]?.type];
    const fixOf = (mismatch: Mismatch): Fix | string =>
      own && param?.node ? (doubtAbout(own, want, param) ?? mendMember(finder, param.node, mismatch, type)) : SHARED;
    for (const difference of param ? finder.comparer.member(want, param) : [])
      notes.difference(difference, fixOf, finder.placeOf(param?.node));
  }
}

const SHARED = "another type or function gives it its form";

/** Writes the intended parameters. One that the code already has keeps its name, and if it is right, all of its text. */
function otherParams({ finder, signature: { params }, wanted, have, own }: Match): Fix | string {
  if (!own) return SHARED;
  const body = isFunction(own) ? own.body : undefined;
  const words = wordsIn(own);
  if (words.has("arguments")) return "its body uses `arguments`";
  if (own.parameters.some((param) => decoratorsOf(param).length > 0)) return "decorators fill its parameters";
  const [doubt] = wanted.flatMap((want, index) => (have.params[index] && doubtAbout(own, want, have.params[index])) ?? []);
  if (doubt) return doubt;
  const dropped = have.params
    .slice(params.length)
    .flatMap(({ node }) => (node ? descendantsOf(node).filter((each) => ts.isParameter(each) || ts.isBindingElement(each)) : []));
  const used = dropped.map(nameOf).find((name) => words.has(name));
  if (used) return `its body uses ${used}`;
  const hidden = params.slice(have.params.length).find(({ name }) => words.has(name));
  if (hidden) return `its body already has a ${hidden.name}`;

  const texts = params.map((param, index) => {
    const [want, known] = [wanted[index], body ? have.params[index] : undefined];
    if (!want || !known?.node) return finder.writer.field(param);
    const fits = !known.rest && finder.comparer.member(want, known).every(({ kind }) => kind === "unchecked");
    return fits ? known.node.getText() : undefined;
  });
  const types = params.map(({ type }) => type);
  return texts.every((text) => text !== undefined)
    ? finder.fix(own.getSourceFile(), replaceParams(own, texts), types)
    : "its other parameters differ too";
}

function compareResult({ finder, signature, returns, have, own, notes }: Match): void {
  const result = (type: Shape): Member => ({ name: "returns", optional: false, type: () => type });
  const isPromise = (shape: Shape): boolean => spell(unwrap(shape)).startsWith("Promise<");
  const fixOf = (): Fix | string => {
    if (own && isFunction(own) && own.body && isPromise(returns) !== isPromise(have.returns))
      return "whether it is async changes its body and its callers";
    return own?.type ? mendType(finder, own.type, signature.returns) : "its body decides what it returns";
  };
  for (const difference of finder.comparer.member(result(returns), result(have.returns)))
    notes.difference(difference, fixOf, finder.placeOf(own?.type));
}
