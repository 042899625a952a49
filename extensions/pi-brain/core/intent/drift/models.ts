import type { Node } from "oxc-parser";
import { docComment, isBuilt } from "../build/typescript.ts";
import type { DataModel } from "../parts.ts";
import { type CodeSite, type Member, mayHaveFields, spell, unwrap } from "../shape.ts";
import { keyName } from "../typescript/syntax.ts";
import type { Finder, Group } from "./finder.ts";
import type { Findings, Fix, Mismatch } from "./findings.ts";
import { addMember, bodyOf, mend, removeMember } from "./splices.ts";

/** Where a field or a parameter is written in TypeScript. */
export function siteOf(member: Member | undefined): CodeSite | undefined {
  return member?.site && "source" in member.site ? member.site : undefined;
}

export function judgeModel(finder: Finder, model: DataModel, group: Group, findings: Findings): void {
  const notes = findings.about(model, finder.placeOf(group));
  const shape = unwrap(finder.codebase.shapeOf(group));
  if (shape.is === "unresolved") return void notes.unchecked(null, shape.why);
  if (shape.is === "union" && mayHaveFields(shape))
    return void notes.unchecked(null, "it is a union of several shapes, and a data_model has one");
  if (shape.is !== "object")
    return void notes.drift(
      "type_mismatch",
      null,
      `the intent has fields, and the code says ${spell(shape)}`,
      "the whole declaration must be rewritten",
    );

  // Patching a type that only happens to have the model's name would gut it.
  const isStranger =
    !finder.subject.areaOf(model.origin.path) &&
    !isBuilt(group[0].space.source.text) &&
    Math.min(model.fields.length, shape.members.size) > 1 &&
    !model.fields.some(({ name }) => shape.members.has(name));
  const caution = `it shares no field with the model, and may be another ${model.name}. If it is the one, name its file under \`implemented_in\``;
  for (const difference of finder.comparer.fields(finder.fieldsOf(model, group[0].space), shape)) {
    const site = siteOf(difference.have);
    notes.difference(
      difference,
      (mismatch) => (isStranger ? caution : fixField(finder, model, group, mismatch)),
      site && finder.placeIn(site.source, site.node),
    );
  }
}

function fixField(finder: Finder, { fields }: DataModel, [declaration]: Group, mismatch: Mismatch): Fix | string {
  const { kind, want, have } = mismatch;
  const field = fields.find(({ name }) => name === want?.name);
  if (kind === "missing_in_code" && field) {
    const { source } = declaration.space;
    const whole = bodyOf(declaration);
    const stays = (node: Node): boolean =>
      "key" in node && "computed" in node && fields.some(({ name }) => name === keyName(node));
    const body = whole && { ...whole, members: whole.members.filter(stays) };
    const member = finder.writer.field(field);
    // A class's new field needs a value, and only a person knows which.
    if (declaration.node.type === "ClassDeclaration" && !field.optional) return "a class must also set its new field";
    return finder.fix(source, body && addMember(source, body, member, (indent) => docComment([field.description], indent)), [
      field.type,
    ]);
  }
  const site = siteOf(have);
  if (!site || have?.derived) return "a utility type or a type argument gives the field its form";
  const { source, node } = site;
  if (!field) return finder.fix(source, node.type === "TSParameterProperty" ? undefined : removeMember(source, node));
  return finder.fix(source, mend(site, mismatch, finder.writer.type(field.type)), kind === "type_mismatch" ? [field.type] : []);
}
