import type { Node } from "typescript6";
import { docComment } from "../build/typescript.ts";
import type { Mismatch } from "../compare.ts";
import { nameKey } from "../names.ts";
import type { DataModel } from "../parts.ts";
import { mendAlias, mendMember } from "../patch/mend.ts";
import { addMember, type Body, bodiesOf, removeMember } from "../patch/splices.ts";
import { mayHaveFields, type ObjectShape, objectOf, spell, unwrap } from "../shape.ts";
import type { Candidate } from "../typescript/search.ts";
import { decoratorsOf, descendantsOf, hasModifier, nameOf, ts } from "../typescript/syntax.ts";
import { areaOf } from "./candidates.ts";
import { type Finder, sharesNoField } from "./finder.ts";
import { type Findings, type Fix, reportFurtherKeys } from "./findings.ts";

export function judgeModel(finder: Finder, model: DataModel, found: Candidate, findings: Findings): void {
  const notes = findings.about(model, found);
  const want = unwrap(finder.typesBeside(found).shapeOf(model.name));
  const have = unwrap(finder.shapeOf(model, found));
  if (have.is === "unresolved") return void notes.unchecked(null, have.why);
  if (want.is !== "object") {
    const verdict = finder.comparer.types(want, have);
    if (verdict === false)
      notes.drift("type_mismatch", null, finder.comparer.explain(want, have), mendAlias(finder, found.node, model.values ?? ""));
    else if (verdict !== true) notes.unchecked(null, verdict);
    return;
  }
  if (have.is === "union" && mayHaveFields(have))
    return void notes.unchecked(null, "it is a union of several shapes, and a data_model has one");
  if (have.is !== "object")
    return void notes.drift(
      "type_mismatch",
      null,
      `the intent has fields, and the code says ${spell(have)}`,
      "the whole declaration must be rewritten",
    );

  reportFurtherKeys(have, notes);
  const refusal = reasonNotToPatch(finder, model, found, have);
  for (const difference of finder.comparer.fields(want, found.form === "prisma" ? withRelations(want, have) : have)) {
    const fixOf = (mismatch: Mismatch): Fix | string =>
      refusal ?? (found.node ? fixField(finder, model, found.node, mismatch) : "");
    notes.difference(difference, fixOf, difference.have?.place ?? finder.placeOf(difference.have?.node));
  }
}

/** A block that names one of a Prisma model's relations is taken to list them all. */
function withRelations(want: ObjectShape, have: ObjectShape): ObjectShape {
  const members = [...have.members.values()];
  const listsThem = members.some(({ name, incidental }) => incidental && want.members.has(name));
  return listsThem ? { ...have, ...objectOf(members.map((member) => ({ ...member, incidental: false }))) } : have;
}

/** Only a plain type is patched. A schema, a table or an entity also decides what is accepted or stored, and may need a migration. */
function reasonNotToPatch(finder: Finder, model: DataModel, found: Candidate, have: ObjectShape): string | undefined {
  const members = [...have.members.values()];
  if (found.form === "prisma" || members.some(({ isColumn }) => isColumn)) return "a table changes together with a migration";
  if (
    found.form !== "type" ||
    members.some(({ node }) => node && ts.isObjectLiteralElement(node) && !ts.isClassLike(node.parent))
  )
    return "a schema is changed in its own library's terms";
  const decorable = [found.node, ...members.flatMap(({ node, incidental }) => (node && !incidental ? node : []))];
  if (decorable.some((node) => decoratorsOf(node).length > 0))
    return "its decorators must change with its fields, and a table with a migration";
  if (finder.candidates.isBuilt(found)) return "it is built. Run `build` again";
  if (areaOf(finder.subject, model) || finder.subject.onlyFile) return undefined;
  // Patching a type that only happens to have the model's name would gut it.
  const isStranger = Math.min(model.fields.length, members.length) > 1 && sharesNoField(model, have);
  return isStranger || nameKey(found.name) !== nameKey(model.name)
    ? `${found.name} ${isStranger ? "shares no field with the model" : "has another name than the model"}, and may be something else. If it is the one, name its file under \`implemented_in\``
    : undefined;
}

function fixField(finder: Finder, { fields }: DataModel, declaration: Node, mismatch: Mismatch): Fix | string {
  const { kind, want, have } = mismatch;
  const field = fields.find(({ name }) => name === want?.name);
  if (kind === "missing_in_code" && field) {
    const source = declaration.getSourceFile();
    const body = bodiesOf(declaration).at(-1);
    const staying = body?.members.filter((member) => fields.some(({ name }) => name === nameOf(member))) ?? [];
    // A class's new field needs a value, and only a person knows which.
    if (ts.isClassLike(declaration) && !field.optional) return "a class must also set its new field";
    const comment = (indent: string): string => docComment([field.description], indent);
    return finder.fix(source, body && addMember(body, staying, finder.writer.field(field), comment), [field.type]);
  }
  const node = have?.node;
  if (!node || !inheritedBodies(finder, declaration).some((body) => body === node.parent))
    return "a utility type, a type argument or a constructor gives the field its form";
  if (ts.isPropertyDeclaration(node) && hasModifier(node, ts.SyntaxKind.DeclareKeyword))
    return "it only declares what other code, such as a table's definition, gives the class";
  if (!field && descendantsOf(node).some(ts.isCallOrNewExpression)) return "the call that sets it would be lost with it";
  return field ? mendMember(finder, node, mismatch, field.type) : finder.fix(node.getSourceFile(), removeMember(node));
}

/** The braces whose fields a declaration has just as they are written: its own, and those of the plain types that it builds on. */
function inheritedBodies(finder: Finder, declaration: Node): Body[] {
  const { checker } = finder.program;
  const declarations = new Set([declaration]);
  for (const node of declarations) {
    const symbol = checker.getTypeAtLocation(node).symbol;
    const written = ts.isTypeAliasDeclaration(node)
      ? ts.isIntersectionTypeNode(node.type)
        ? node.type.types
        : [node.type]
      : ts.isInterfaceDeclaration(node) || ts.isClassLike(node)
        ? (node.heritageClauses ?? []).filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword).flatMap(({ types }) => types)
        : [];
    const bases = written
      .filter((base) => (ts.isTypeReferenceNode(base) || ts.isExpressionWithTypeArguments(base)) && !base.typeArguments)
      .map((base) => checker.getTypeAtLocation(base));
    for (const each of [
      ts.isInterfaceDeclaration(node) ? symbol : undefined,
      ...bases.map((base) => base.aliasSymbol ?? base.symbol),
    ])
      for (const other of each?.declarations ?? []) declarations.add(other);
  }
  return [...declarations].flatMap(bodiesOf);
}
