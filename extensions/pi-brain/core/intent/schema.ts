import { clip, oneLine } from "../text.ts";
import { placeIn } from "../yaml/places.ts";
import { type Fields, fieldOf, isFields, keyOf, textOf, type Value, wordOf } from "../yaml/values.ts";
import { checkedType, listType, MAX_TYPE_LENGTH } from "./declared-type.ts";
import { bindingName, typeName } from "./names.ts";
import {
  type BlockType,
  type Endpoint,
  type Field,
  type Origin,
  type Part,
  pathParameters,
  type Remark,
  type Signature,
  type TestCase,
} from "./parts.ts";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

const quoted = (text: string): string => `\`${clip(oneLine(text), 60)}\``;

/** Reads one block's YAML by the schema of its type, and notes what does not fit. */
export class BlockReader {
  readonly faults: Remark[] = [];
  readonly doubts: Remark[] = [];
  readonly #origin: Origin;
  readonly #lineOf: (holder: object, key?: string | number) => number;

  constructor(origin: Origin, lineOf: (holder: object, key?: string | number) => number) {
    this.#origin = origin;
    this.#lineOf = lineOf;
  }

  read(type: BlockType, name: string, data: Fields): Part[] {
    const common = { name, description: this.#text(data, "description"), origin: this.#origin };
    switch (type) {
      case "data_model":
        this.#allow(data, "name description fields");
        if (!fieldOf(data, "fields"))
          this.#fault(data, "fields", "A data_model needs `fields`, a list with a `name` and a `type` for each.");
        return [
          {
            ...common,
            is: "model",
            name: typeName(this.#text(data, "name") || name),
            alias: name,
            fields: this.#fields(data, "fields"),
          },
        ];
      case "api_surface": {
        this.#allow(data, "name description functions endpoints");
        const parts = [
          ...this.#maps(data, "functions", "a `name`").map((entry) => this.#signature(entry)),
          ...this.#maps(data, "endpoints", "a `method` and a `path`").map((entry) => this.#endpoint(entry)),
        ];
        if (parts.length + this.faults.length === 0)
          this.#fault(data, "", "An api_surface needs `functions` or `endpoints`, as a list.");
        return parts;
      }
      case "behavior": {
        this.#allow(data, "name description steps");
        const notes = this.#list(data, "steps").map((step, index, steps) => this.#sentence(step, steps, index));
        if (!common.description && notes.length === 0)
          this.#fault(data, "", "A behavior needs a `description`, `steps`, or both.");
        return [{ ...common, is: type, cases: [{ title: oneLine(common.description) || name, notes }] }];
      }
      case "invariant": {
        this.#allow(data, "name description rules");
        const cases = this.#list(data, "rules").map((rule, index, rules) => this.#rule(rule, rules, index));
        if (cases.length + this.faults.length === 0)
          this.#fault(data, "rules", "An invariant needs `rules`, a list of sentences.");
        return [{ ...common, is: type, cases: [...new Map(cases.map((each) => [each.title, each])).values()] }];
      }
    }
  }

  #signature(entry: Fields): Signature {
    this.#allow(entry, "name description params returns async");
    // `this` is no argument, and the code's is not compared either.
    const params = this.#fields(entry, "params", bindingName).filter(({ name }) => name !== bindingName("this"));
    if (params.some((param, index) => !param.optional && params[index - 1]?.optional))
      this.#fault(entry, "params", "A required parameter follows an optional one. Put the optional ones last.");
    const result = this.#type(entry, "returns") ?? "void";
    const returns = this.#flag(entry, "async") && !result.startsWith("Promise<") ? `Promise<${result}>` : result;
    return { ...this.#described(entry), is: "function", name: bindingName(this.#required(entry, "name")), params, returns };
  }

  #endpoint(entry: Fields): Endpoint {
    this.#allow(entry, "name description method path params query request response status");
    const method = this.#required(entry, "method").toLowerCase();
    if (method && !METHODS.includes(method))
      this.#fault(entry, "method", `${quoted(method)} is not an HTTP method. Use one of: ${METHODS.join(", ")}.`);
    const path = this.#required(entry, "path").replace(/(?<=\/):(\w+)/g, "{$1}");
    const names = pathParameters(path);
    if (path && (!/^\/[^\s?#{}]*$/.test(path.replace(/\{[^{}/]+\}/g, "")) || new Set(names).size < names.length))
      this.#fault(entry, "path", "A path starts with `/`, names each parameter once and has no query, as in `/carts/{id}`.");
    const stated = new Map(this.#fields(entry, "params").map((param) => [param.name, param]));
    const inPath = new Set(names);
    for (const name of [...stated.keys()].filter((each) => !inPath.has(each)))
      this.#fault(entry, "params", `The path has no ${quoted(`{${name}}`)}. Add it there, or move the parameter to \`query\`.`);
    const status = this.#text(entry, "status") || undefined;
    if (status && !/^[1-5]\d\d$/.test(status))
      this.#fault(entry, "status", `${quoted(status)} is not an HTTP status, such as 201.`);
    return {
      ...this.#described(entry),
      is: "endpoint",
      name: `${method.toUpperCase()} ${path}`,
      method,
      path,
      params: names.map((name) => ({ name, type: "", description: "", ...stated.get(name), optional: false })),
      query: fieldOf(entry, "query") ? this.#fields(entry, "query") : undefined,
      request: this.#type(entry, "request"),
      response: this.#type(entry, "response"),
      status,
    };
  }

  #described(entry: Fields): { description: string; origin: Origin } {
    return { description: this.#text(entry, "description"), origin: placeIn(this.#origin.path, () => this.#lineOf(entry)) };
  }

  #fields(holder: Fields, key: string, toName = (name: string): string => name): Field[] {
    const seen = new Set<string>();
    return this.#maps(holder, key, "a `name` and a `type`").map((entry) => {
      this.#allow(entry, "name type optional description enum list");
      const name = toName(this.#required(entry, "name"));
      if (seen.has(name)) this.#fault(entry, "name", `${quoted(name)} is listed twice. Remove or rename one.`);
      seen.add(name);
      const type = this.#enum(entry) ?? (this.#required(entry, "type") && this.#type(entry, "type")) ?? "";
      return {
        name,
        type: this.#flag(entry, "list") ? listType(type) : type,
        optional: this.#flag(entry, "optional"),
        description: this.#text(entry, "description"),
      };
    });
  }

  #enum(entry: Fields): string | undefined {
    const type = textOf(entry, "type");
    if (!fieldOf(entry, "enum")) return undefined;
    const isNumeric = type === "integer" || type === "number";
    const values = this.#list(entry, "enum").map((value) => {
      if (value === null) return "null";
      if (typeof value === "object" || (isNumeric && !Number.isFinite(Number(value || Number.NaN))))
        this.#fault(entry, "enum", `Each value of this \`enum\` must be ${isNumeric ? "a number" : "text"}.`);
      return JSON.stringify(isNumeric ? Number(value) : String(value));
    });
    if (values.length === 0) this.#fault(entry, "enum", "An `enum` needs values, as in `enum: [open, paid]`.");
    if (!isNumeric && !["", "string", "enum"].includes(type))
      this.#fault(entry, "type", "Beside `enum`, the type is string, integer or number. For several values, add `list: true`.");
    return [...new Set(values)].join(" | ");
  }

  #type(holder: Fields, key: string): string | undefined {
    const text = this.#text(holder, key);
    const type = text ? checkedType(text) : undefined;
    if (text && type === undefined)
      this.#fault(
        holder,
        key,
        `${quoted(text)} is not a type. Write one such as \`string\`, \`Item[]\` or \`Cart | null\`, within ${MAX_TYPE_LENGTH} characters and 12 levels, or list values under \`enum\`.`,
      );
    return type;
  }

  #rule(rule: Value, rules: Value[], index: number): TestCase {
    if (!isFields(rule) || !(textOf(rule, "name") || textOf(rule, "description")))
      return { title: this.#sentence(rule, rules, index), notes: [] };
    this.#allow(rule, "name description");
    const [title = "", ...notes] = [textOf(rule, "name"), textOf(rule, "description")].filter(Boolean);
    return { title: oneLine(title), notes };
  }

  /** YAML reads `- given: a cart` as a map, though its author meant a sentence. */
  #sentence(value: Value, holder: Value[], index: number): string {
    const pieces = isFields(value)
      ? Object.entries(value).map(([key, rest]) => (typeof rest === "object" ? "" : `${key}: ${rest}`))
      : [typeof value === "object" ? "" : String(value)];
    if (pieces.length === 0 || pieces.some((piece) => piece.trim() === ""))
      this.faults.push({ line: this.#lineOf(holder, index), message: "This entry must be one sentence." });
    return oneLine(pieces.join("; "));
  }

  #maps(holder: Fields, key: string, needs: string): Fields[] {
    return this.#list(holder, key).filter((item, index, items): item is Fields => {
      if (!isFields(item))
        this.faults.push({
          line: this.#lineOf(items, index),
          message: `Each entry of \`${key}\` needs ${needs}, as \`key: value\` lines.`,
        });
      return isFields(item);
    });
  }

  #list(holder: Fields, key: string): Value[] {
    const value = fieldOf(holder, key) ?? [];
    if (!Array.isArray(value)) this.#fault(holder, key, `\`${key}\` must be a list. Start each entry with \`- \`.`);
    return Array.isArray(value) ? value : [];
  }

  #flag(holder: Fields, key: string): boolean {
    const word = fieldOf(holder, key) ? wordOf(holder, key) : "false";
    if (!["true", "false", "yes", "no"].includes(word)) this.#fault(holder, key, `\`${key}\` must be true or false.`);
    return word === "true" || word === "yes";
  }

  #required(holder: Fields, key: string): string {
    const text = textOf(holder, key);
    if (!text) this.#fault(holder, key, `This entry needs a \`${key}\`, as text.`);
    return text;
  }

  #text(holder: Fields, key: string): string {
    const value = fieldOf(holder, key);
    if (value && typeof value === "object") this.#fault(holder, key, `\`${key}\` must be text. Put it in quotes.`);
    return textOf(holder, key);
  }

  #allow(holder: Fields, keys: string): void {
    const known = keys.split(" ");
    for (const key of Object.keys(holder).filter((name) => !known.includes(name.toLowerCase())))
      this.doubts.push({
        line: this.#lineOf(holder, key),
        message: `Unknown key ${quoted(key)}, which is ignored. Here the keys are: ${known.join(", ")}.`,
      });
  }

  #fault(holder: Fields, key: string, message: string): void {
    this.faults.push({ line: this.#lineOf(holder, keyOf(holder, key)), message });
  }
}
