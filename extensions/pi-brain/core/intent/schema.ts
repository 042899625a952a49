import { clip, count, oneLine } from "../text.ts";
import { placeIn } from "../yaml/places.ts";
import { type Fields, fieldOf, isFields, keyOf, textOf, type Value, wordOf } from "../yaml/values.ts";
import { checkedType, listType, MAX_TYPE_LENGTH } from "./declared-type.ts";
import { boundKeywords, type Facets, FORMATS } from "./facets.ts";
import { bindingName, pascalCase, typeName } from "./names.ts";
import {
  type BlockType,
  type CodeName,
  type DataModel,
  type Endpoint,
  type ErrorResponse,
  type Field,
  type Origin,
  type Part,
  pathParameters,
  type Remark,
  type Signature,
  type TestCase,
} from "./parts.ts";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

/** JSON Schema's words for `min` and `max` are taken too. */
const BOUND_KEYWORDS = [...boundKeywords(0), ...boundKeywords(1)].map((keyword) => keyword.toLowerCase());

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
        this.#allow(data, "name description fields code");
        if (!fieldOf(data, "fields"))
          this.#fault(data, "fields", "A data_model needs `fields`, a list with a `name` and a `type` for each.");
        return [{ ...common, ...this.#model(data, name), fields: this.#fields(data, "fields") }];
      case "enum":
        this.#allow(data, "name description values type code");
        return [{ ...common, ...this.#model(data, name), fields: [], values: this.#enum(data, "values") }];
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

  #model(data: Fields, alias: string): Pick<DataModel, "is" | "name" | "alias" | "code"> {
    const name = typeName(this.#text(data, "name") || pascalCase(alias));
    return { is: "model", name, alias, code: this.#code(data) };
  }

  #code(holder: Fields): CodeName | undefined {
    const text = this.#text(holder, "code");
    const [, path, name] = /^(?:\.\/)?([^#]+)#([^#\s]+)$/.exec(text) ?? [];
    if (text && !name) this.#fault(holder, "code", "`code` is a file and a name in it, as in `src/db/schema.ts#usersTable`.");
    return path && name ? { path, name } : undefined;
  }

  #signature(entry: Fields): Signature {
    this.#allow(entry, "name description params returns async code");
    // `this` is no argument, and the code's is not compared either.
    const params = this.#fields(entry, "params", bindingName).filter(({ name }) => name !== bindingName("this"));
    if (params.some((param, index) => !param.optional && params[index - 1]?.optional))
      this.#fault(entry, "params", "A required parameter follows an optional one. Put the optional ones last.");
    const result = this.#type(entry, "returns") ?? "void";
    const returns = this.#flag(entry, "async") && !result.startsWith("Promise<") ? `Promise<${result}>` : result;
    const typed = this.#required(entry, "name");
    // A method may have any name, such as `delete`.
    const [, holder, method] = /^([^.]+)\.([\p{ID_Start}$_][\p{ID_Continue}$]*)$/u.exec(typed) ?? [];
    const name = holder ? `${typeName(holder)}.${method}` : bindingName(typed);
    return { ...this.#described(entry), is: "function", name, params, returns, code: this.#code(entry) };
  }

  #endpoint(entry: Fields): Endpoint {
    this.#allow(entry, "name description method path params query request response status errors");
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
    return {
      ...this.#described(entry),
      is: "endpoint",
      name: `${method.toUpperCase()} ${path}`,
      method,
      path,
      params: names.map((name) => ({ name, type: "", description: "", facets: {}, ...stated.get(name), optional: false })),
      query: fieldOf(entry, "query") ? this.#fields(entry, "query") : undefined,
      request: this.#type(entry, "request"),
      response: this.#type(entry, "response"),
      status: this.#status(entry, /^[1-5]\d\d$/, "an HTTP status, such as 201") || undefined,
      errors: this.#errors(entry),
    };
  }

  #status(holder: Fields, pattern: RegExp, what: string): string {
    const status = this.#text(holder, "status");
    if (status && !pattern.test(status)) this.#fault(holder, "status", `${quoted(status)} is not ${what}.`);
    return status;
  }

  #errors(endpoint: Fields): ErrorResponse[] {
    const seen = new Set([textOf(endpoint, "status")]);
    return this.#maps(endpoint, "errors", "a `status`").map((entry) => {
      this.#allow(entry, "status response description");
      const status = this.#required(entry, "status") && this.#status(entry, /^[45]\d\d$/, "an error's status, such as 404");
      if (status && seen.has(status)) this.#fault(entry, "status", `${status} is listed twice. Remove one.`);
      seen.add(status);
      return { status, response: this.#type(entry, "response"), description: this.#text(entry, "description") };
    });
  }

  #described(entry: Fields): { description: string; origin: Origin } {
    return { description: this.#text(entry, "description"), origin: placeIn(this.#origin.path, () => this.#lineOf(entry)) };
  }

  #fields(holder: Fields, key: string, toName = (name: string): string => name): Field[] {
    const seen = new Set<string>();
    return this.#maps(holder, key, "a `name` and a `type`").map((entry) => {
      this.#allow(entry, "name type optional description enum list format min max default", BOUND_KEYWORDS);
      const name = toName(this.#required(entry, "name"));
      if (seen.has(name)) this.#fault(entry, "name", `${quoted(name)} is listed twice. Remove or rename one.`);
      seen.add(name);
      const type = fieldOf(entry, "enum")
        ? this.#enum(entry, "enum")
        : ((this.#required(entry, "type") && this.#type(entry, "type")) ?? "");
      return {
        name,
        type: this.#flag(entry, "list") ? listType(type) : type,
        optional: this.#flag(entry, "optional"),
        description: this.#text(entry, "description"),
        facets: this.#facets(entry, type),
      };
    });
  }

  #facets(entry: Fields, type: string): Facets {
    const facets: Facets = {};
    const format = this.#text(entry, "format");
    if (format) facets.format = FORMATS.get(format.toLowerCase()) ?? format;
    for (const [side, name] of [
      [0, "min"],
      [1, "max"],
    ] as const) {
      const key = [name, ...boundKeywords(side)].find((each) => fieldOf(entry, each.toLowerCase()))?.toLowerCase();
      if (!key) continue;
      facets[name] = String(Number(this.#text(entry, key) || Number.NaN));
      const isLength = !/^(?:integer|number)\b(?!\[)/.test(type) || this.#flag(entry, "list");
      if (!(isLength ? /^\d+$/ : /^-?\d/).test(facets[name]))
        this.#fault(entry, key, `\`${key}\` must be a ${isLength ? "length, such as 1" : "number"}.`);
    }
    if (Number(facets.min) > Number(facets.max)) this.#fault(entry, "min", "`min` is above `max`, so no value fits.");
    const initial = fieldOf(entry, "default") ?? null;
    if (typeof initial === "object" && initial !== null)
      this.#fault(entry, "default", "`default` must be text, a number, true or false.");
    else if (initial !== null) facets.default = /^(?:integer|number)$/.test(type) ? String(Number(initial)) : String(initial);
    if (facets.default === "NaN" && initial !== "NaN") this.#fault(entry, "default", "This `default` must be a number.");
    return facets;
  }

  #enum(entry: Fields, key: string): string {
    const type = textOf(entry, "type");
    const isNumeric = type === "integer" || type === "number";
    const values = this.#list(entry, key).map((value) => {
      if (value === null) return "null";
      if (typeof value === "object" || (isNumeric && !Number.isFinite(Number(value || Number.NaN))))
        this.#fault(entry, key, `Each value of this \`enum\` must be ${isNumeric ? "a number" : "text"}.`);
      return JSON.stringify(isNumeric ? Number(value) : String(value));
    });
    if (values.length === 0) this.#fault(entry, key, `An \`enum\` needs values, as in \`${key}: [open, paid]\`.`);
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
        `${quoted(text)} is not a type. Write one such as \`string\`, \`Item[]\` or \`Cart | null\`, within ${count(MAX_TYPE_LENGTH, "character")} and 12 levels, or list values under \`enum\`.`,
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

  #allow(holder: Fields, keys: string, synonyms: readonly string[] = []): void {
    const known = keys.split(" ");
    for (const key of Object.keys(holder).filter((name) => ![...known, ...synonyms].includes(name.toLowerCase())))
      this.doubts.push({
        line: this.#lineOf(holder, key),
        message: `Unknown key ${quoted(key)}, which is ignored. Here the keys are: ${known.join(", ")}.`,
      });
  }

  #fault(holder: Fields, key: string, message: string): void {
    this.faults.push({ line: this.#lineOf(holder, keyOf(holder, key)), message });
  }
}
