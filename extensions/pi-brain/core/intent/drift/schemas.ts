import { posix } from "node:path";
import { isJsonObject, type JsonObject } from "../../yaml/rewrite.ts";
import { SchemaWriter, schemaKey } from "../build/json-schema.ts";
import { isBuilt } from "../checkout.ts";
import { Comparer, type Mismatch } from "../compare.ts";
import { pascalCase } from "../names.ts";
import type { DataModel, Field, Intent } from "../parts.ts";
import { type Shape, spell, unwrap } from "../shape.ts";
import { Document, listAt, objectAt, openMap, put, readDocuments } from "./document.ts";
import { Findings, type Fix, preferring, reportFurtherKeys, type Subject } from "./findings.ts";
import { typesDrift } from "./types.ts";

/** The keywords that say what type a schema has. A fix keeps the others, such as a description or an example. */
const TYPE_KEYWORDS =
  "$ref $comment type format enum const nullable anyOf oneOf allOf items prefixItems properties required additionalProperties".split(
    " ",
  );

/** Compares and mends the schemas of one document. The intent is read as the schema that it builds, so both sides speak one language. */
export class SchemaJudge {
  readonly document: Document;
  readonly writer: SchemaWriter;
  readonly comparer: Comparer;
  readonly #holder: readonly string[];
  readonly #intended: Document;

  /** `holder` is the way to the document's definitions. */
  constructor(intent: Intent, document: Document, holder: readonly string[]) {
    const keys = new Set(intent.models.map(({ name }) => schemaKey(name)));
    this.document = document;
    this.writer = new SchemaWriter(intent, holder);
    this.comparer = new Comparer({ modelOf: ({ name }) => (keys.has(name) ? name : undefined) });
    this.#holder = holder;
    this.#intended = new Document("", "{}");
    Object.assign(holder.reduce(openMap, this.#intended.root), this.writer.definitions(intent.models));
  }

  /** A field's format can make its type another: a text in the format `date` is a date. */
  shapeOf(type: string, field?: Field): Shape {
    return this.#intended.shapeOf(field ? this.writer.field(field) : this.writer.type(type));
  }

  /** A model's schema: one of the definitions, or the whole file if that has the model's name. */
  find({ name }: DataModel): JsonObject | undefined {
    const { root, path } = this.document;
    const own = [root.title, posix.basename(path).replace(/\..*/, "")].some(
      (label) => typeof label === "string" && pascalCase(label) === pascalCase(name),
    );
    return (
      objectAt(this.#holder.reduce<JsonObject | undefined>(objectAt, root), schemaKey(name)) ??
      (own && root.properties ? root : undefined)
    );
  }

  /** Whether the document points at a model's definition. */
  refersTo({ name }: DataModel): boolean {
    return this.document.hasReference(String(this.writer.type(name).$ref));
  }

  /** A fix that also defines the models which `types` refer to, where the document lacks them. */
  fix(types: readonly string[], change: () => void): Fix {
    const { document, writer } = this;
    const mutate = (): void => {
      change();
      for (const model of writer.reachedFrom(types).filter((each) => !this.find(each)))
        put(this.#holder.reduce(openMap, document.root), schemaKey(model.name), writer.model(model));
    };
    return { path: document.path, document, mutate };
  }

  /** Gives the schema under a key the type of another. */
  retype(holder: JsonObject, key: string, schema: JsonObject): void {
    const kept = Object.entries(objectAt(holder, key) ?? {}).filter(([keyword]) => !TYPE_KEYWORDS.includes(keyword));
    put(holder, key, { ...Object.fromEntries(kept), ...schema });
  }

  judge(model: DataModel, schema: JsonObject, findings: Findings): void {
    const notes = findings.about(model, this.document.placeOf(schema));
    const [want, have] = [unwrap(this.shapeOf(model.name)), unwrap(this.document.shapeOf(schema))];
    if (have.is === "unresolved") return void notes.unchecked(null, have.why);
    if (model.values) {
      const fix = this.fix([], () => {
        for (const keyword of TYPE_KEYWORDS.slice(2)) delete schema[keyword];
        Object.assign(schema, this.writer.type(model.values ?? ""));
      });
      if (this.comparer.types(want, have) !== true) notes.drift("type_mismatch", null, this.comparer.explain(want, have), fix);
      return;
    }
    if (want.is !== "object" || have.is !== "object")
      return void notes.drift(
        "type_mismatch",
        null,
        `the intent has fields, and the schema says ${spell(have)}`,
        "the whole schema must be rewritten",
      );
    reportFurtherKeys(have, notes);
    for (const difference of this.comparer.fields(want, have)) {
      const properties = objectAt(difference.have?.schema, "properties");
      notes.difference(
        difference,
        (mismatch) => this.#fixField(model, schema, mismatch),
        properties && this.document.placeOf(properties, difference.have?.name),
      );
    }
  }

  #fixField({ fields }: DataModel, schema: JsonObject, { kind, want, have }: Mismatch): Fix | string {
    if (have?.derived && kind !== "type_mismatch") return "another part of its `allOf` requires it";
    const { name } = want ?? have;
    const field = fields.find((each) => each.name === name);
    const owner =
      have?.schema ??
      listAt(schema, "allOf")
        .filter(isJsonObject)
        .findLast((part) => part.properties) ??
      schema;
    return this.fix(field ? [field.type] : [], () => {
      const properties = openMap(owner, "properties");
      if (!field) delete properties[name];
      else if (kind === "missing_in_code") put(properties, name, this.writer.field(field));
      else if (kind === "type_mismatch") return this.retype(properties, name, this.writer.field({ ...field, description: "" }));
      const required = [
        ...listAt(owner, "required").filter((other) => other !== name),
        ...(field && !field.optional ? [name] : []),
      ];
      if (required.length > 0) owner.required = required;
      else delete owner.required;
    });
  }
}

/** Holds the repository's JSON Schema files to the models. A repository with none for them is held by its TypeScript. */
export function schemaDrift(subject: Subject): Findings {
  const { intent, checkout, areaOf, onlyFile } = subject;
  const { documents, faults } = readDocuments(
    checkout,
    (path, text) =>
      /schemas?[./]/i.test(path) || /\$schema["']?\s*:\s*["']?https?:\/\/json-schema\.org/.test(text.slice(0, 2000)),
  );
  const all = documents.map(
    (document) => new SchemaJudge(intent, document, [document.root.definitions ? "definitions" : "$defs"]),
  );
  const built = onlyFile ? [] : all.filter(({ document }) => isBuilt(checkout.read(document.path) ?? ""));
  const judges = all.filter((judge) => !built.includes(judge));
  const main = judges.find((judge) => onlyFile || intent.models.some((model) => judge.find(model)));
  const fault = faults.find(({ path }) => intent.models.some(({ name }) => checkout.read(path)?.includes(name)));
  const findings = new Findings();
  // A built file proves nothing by being right. But whoever loads it is misled if it is out of date.
  for (const judge of built)
    for (const model of intent.models) if (judge.find(model)) judge.judge(model, judge.find(model) ?? {}, findings);
  if (!main && !fault && !onlyFile)
    return subject.skipsTypes ? findings : typesDrift({ ...subject, intent: { ...intent, functions: [] } }).add(findings);

  for (const model of intent.models) {
    findings.compared++;
    const holders = preferring(
      judges.filter((judge) => judge.find(model)),
      ({ document }) => areaOf(model.origin.path)?.covers(document.path) ?? true,
    );
    for (const judge of holders) judge.judge(model, judge.find(model) ?? {}, findings);
    if (holders.length > 0) continue;
    if (fault) findings.about(model, { path: fault.path, line: fault.line }).unchecked(null, fault.why);
    else
      findings
        .about(model)
        .drift(
          "missing_in_code",
          null,
          "no JSON Schema file defines it",
          main?.fix([model.name], () => {}) ?? "run `build` again",
        );
  }
  return findings;
}
