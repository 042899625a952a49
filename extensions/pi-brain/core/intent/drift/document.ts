import { CORE_SCHEMA, load, mergeTag, Schema, YAMLException } from "js-yaml";
import { isLockfile } from "../../repositories/generated.ts";
import { lineFinder } from "../../text.ts";
import { offsetFinder, placeIn } from "../../yaml/places.ts";
import { isJsonObject, type Json, type JsonObject, rewriteDocument } from "../../yaml/rewrite.ts";
import { type Checkout, isCompiled } from "../checkout.ts";
import { facetsOfSchema, type Stated } from "../facets.ts";
import type { Origin } from "../parts.ts";
import { lazily, literal, merge, named, objectOf, plain, type Shape, union, unresolved, unwrap } from "../shape.ts";

/** Opens the `$comment` of a schema that stands for a type which JSON cannot hold. */
export const NO_SCHEMA = "No schema for";

const SCHEMA = new Schema([...CORE_SCHEMA.tags, mergeTag]);

export const objectAt = (holder: Json | undefined, key: string): JsonObject | undefined => {
  const value = isJsonObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
  return isJsonObject(value) ? value : undefined;
};

export const listAt = (holder: JsonObject | undefined, key: string): Json[] => (Array.isArray(holder?.[key]) ? holder[key] : []);

/** Sets any key, `__proto__` too. */
export function put<Value extends Json>(holder: JsonObject, key: string, value: Value): Value {
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  return value;
}

/** The map under a key, which is made if there is none. */
export const openMap = (holder: JsonObject, key: string): JsonObject => objectAt(holder, key) ?? put(holder, key, {});

function parseDocument(text: string): JsonObject {
  const value = load(text, { schema: SCHEMA, json: true });
  return isJsonObject(value) ? value : {};
}

/** The JSON and YAML files whose text matches, and why any of them cannot be read. */
export function readDocuments(
  checkout: Checkout,
  isWanted: (path: string, text: string) => boolean,
): { documents: Document[]; faults: (Origin & { why: string })[] } {
  const found: ReturnType<typeof readDocuments> = { documents: [], faults: [] };
  for (const path of checkout.paths.filter((each) => /\.(?:json|ya?ml)$/i.test(each) && !isCompiled(each) && !isLockfile(each))) {
    try {
      if (isWanted(path, checkout.skim(path) ?? "")) found.documents.push(new Document(path, checkout.read(path) ?? ""));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      found.faults.push({ path, line: (error.mark?.line ?? 0) + 1, why: `${path} does not parse (${error.reason})` });
    }
  }
  return found;
}

/** A JSON Schema or OpenAPI file. Fixes change `root`, and `rewritten` gives the text that holds those changes. */
export class Document {
  readonly path: string;
  readonly root: JsonObject;
  readonly #text: string;
  readonly #offsetOf: (holder: object, key?: string) => number;
  readonly #lineAt: (offset: number) => number;
  readonly #shapes = new Map<JsonObject, () => Shape>();
  readonly #references = new Map<string, Shape>();

  constructor(path: string, text: string) {
    this.path = path;
    this.root = parseDocument(text);
    this.#text = text;
    this.#offsetOf = offsetFinder(text, this.root);
    this.#lineAt = lineFinder(text);
  }

  placeOf(holder: object, key?: string): Origin {
    return placeIn(this.path, () => this.#lineAt(this.#offsetOf(holder, key)));
  }

  rewritten(): string {
    return rewriteDocument(this.#text, parseDocument(this.#text), this.root);
  }

  /** Whether a schema that was read so far has this `$ref`. */
  hasReference(pointer: string): boolean {
    return this.#references.has(pointer);
  }

  /** An object, or the one that its `$ref` leads to. `undefined` if that is not in this file. */
  follow(value: Json | undefined, hops = 0): JsonObject | undefined {
    if (!isJsonObject(value) || hops > 32) return undefined;
    return typeof value.$ref === "string" ? this.follow(this.#pointedAt(value.$ref), hops + 1) : value;
  }

  statedIn(schema: Json | undefined): Stated {
    return { values: { ...facetsOfSchema(this.follow(schema) ?? {}), ...(isJsonObject(schema) && facetsOfSchema(schema)) } };
  }

  shapeOf(schema: Json | undefined): Shape {
    if (!isJsonObject(schema)) return plain(schema === false ? "never" : "unknown");
    // YAML aliases can make one schema stand in many places, or inside itself.
    const shape =
      this.#shapes.get(schema) ??
      lazily(() => (schema.nullable === true ? union([this.#read(schema), plain("null")]) : this.#read(schema)));
    this.#shapes.set(schema, shape);
    return shape();
  }

  #pointedAt(pointer: string): JsonObject | undefined {
    const [file, ...keys] = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    return file === "#" ? keys.reduce<JsonObject | undefined>(objectAt, this.root) : undefined;
  }

  #reference(pointer: string): Shape {
    const known = this.#references.get(pointer);
    if (known) return known;
    const target = this.#pointedAt(pointer);
    const name =
      pointer === "#" ? String(this.root.title) : pointer.replace(/.*\//, "").replace(/(?:\.schema)?\.(?:json|ya?ml)#?$/, "");
    const shape = named(name, [], () => (target ? this.shapeOf(target) : unresolved(`${pointer} is not in this file`)));
    this.#references.set(pointer, shape);
    return shape;
  }

  #read(schema: JsonObject): Shape {
    const values = schema.const === undefined ? listAt(schema, "enum") : [schema.const];
    if (values.length > 0)
      return union(
        values.map((value) =>
          value === null ? plain("null") : typeof value === "object" ? unresolved("it has a constant object") : literal(value),
        ),
      );
    const options = [...listAt(schema, "anyOf"), ...listAt(schema, "oneOf")].map((option) => this.shapeOf(option));
    const bases = [
      ...(typeof schema.$ref === "string" ? [this.#reference(schema.$ref)] : []),
      ...listAt(schema, "allOf").map((part) => this.shapeOf(part)),
    ];
    if (options.length > 0) bases.push(union(options));
    if (bases[0]) return bases.length === 1 && !schema.properties ? bases[0] : this.#extended(schema, bases);

    const types = [schema.type ?? (schema.properties ? "object" : schema.items ? "array" : [])].flat();
    if (types.length > 0) return union(types.map((type) => this.#typed(schema, String(type))));
    const comment = String(schema.$comment);
    if (comment.startsWith(NO_SCHEMA)) return { is: "unresolved", why: `JSON has n${comment.slice(1)}`, text: comment };
    return ["not", "if", "$dynamicRef"].some((key) => key in schema)
      ? unresolved("it is defined by a condition")
      : plain("unknown");
  }

  /** `allOf`: any of its parts may require a property that another declares. */
  #extended(schema: JsonObject, bases: readonly Shape[]): Shape {
    const parts = bases.filter((base) => unwrap(base).is !== "plain");
    if (parts.length === 1 && parts[0] && !schema.properties && unwrap(parts[0]).is !== "object") return parts[0];
    const whole = merge([...parts, this.#typed(schema, "object")], (earlier, later) => ({
      ...later,
      optional: earlier.optional && later.optional,
    }));
    const required = [schema, ...listAt(schema, "allOf").filter(isJsonObject)].flatMap((part) => listAt(part, "required"));
    return {
      ...whole,
      ...objectOf(
        [...whole.members.values()].map((member) =>
          member.optional && required.includes(member.name) ? { ...member, optional: false, derived: true } : member,
        ),
      ),
    };
  }

  #typed(schema: JsonObject, type: string): Shape {
    if (type === "array") {
      const items = listAt(schema, "prefixItems").map((item) => this.shapeOf(item));
      return items.length > 0 || schema.maxItems === 0
        ? { is: "tuple", items }
        : { is: "list", item: this.shapeOf(schema.items) };
    }
    if (type !== "object") return plain(type === "string" && /^date(?:-time)?$/.test(String(schema.format)) ? "date" : type);
    const required = new Set(listAt(schema, "required"));
    const members = Object.entries(objectAt(schema, "properties") ?? {}).map(([name, property]) => ({
      name,
      optional: !required.has(name),
      type: (): Shape => this.shapeOf(property),
      stated: () => this.statedIn(property),
      schema,
    }));
    const rest =
      objectAt(schema, "additionalProperties") ?? (members.length === 0 && schema.additionalProperties === true ? {} : undefined);
    return { ...objectOf(members), index: rest && this.shapeOf(rest) };
  }
}
