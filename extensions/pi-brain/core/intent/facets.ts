import type { JsonObject } from "../yaml/rewrite.ts";

export const FACET_NAMES = ["format", "min", "max", "default"] as const;
export type FacetName = (typeof FACET_NAMES)[number];

/** What a field asks beyond its type, as text. `min` and `max` bound a number, or the length of a text or a list. */
export type Facets = Partial<Record<FacetName, string>>;

/** The facets that a field has where it is written. */
export interface Stated {
  values: Facets;
  /** Those that this form of code does not usually state, so that their absence means nothing. */
  silentOn?: readonly FacetName[];
  /** Whether its validators let a request leave it out, where they can be told to have a say. */
  mayBeAbsent?: boolean | undefined;
  /** Why the code may enforce more than `values`. */
  doubt?: string | undefined;
}

/** Types that are a string in a format, with JSON Schema's name for that. */
export const FORMATS: ReadonlyMap<string, string> = new Map([
  ...["uuid", "email", "uri", "hostname", "ipv4", "ipv6"].map((name) => [name, name] as const),
  ["url", "uri"],
]);

/** JSON Schema's keywords for `min` and `max`, by the type that they bound. */
const BOUNDS = { number: ["minimum", "maximum"], string: ["minLength", "maxLength"], array: ["minItems", "maxItems"] } as const;
export const boundKeywords = (side: 0 | 1): string[] => Object.values(BOUNDS).map((pair) => pair[side]);

const isScalar = (value: unknown): value is string | number | boolean => /^(?:string|number|boolean)$/.test(typeof value);

/** The facet that a keyword of JSON Schema stands for. */
export function facetNamed(keyword: string): FacetName | undefined {
  if (keyword === "format" || keyword === "default") return keyword;
  return boundKeywords(0).includes(keyword) ? "min" : boundKeywords(1).includes(keyword) ? "max" : undefined;
}

/** A schema, and those in it that a field's facets apply to: the options of a union. */
function optionsOf(schema: JsonObject): JsonObject[] {
  const options = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list) => (Array.isArray(list) ? list : []));
  return [schema, ...options.filter(isSchema)];
}

const isSchema = (value: unknown): value is JsonObject => typeof value === "object" && value !== null && !Array.isArray(value);

export function facetsOfSchema(schema: JsonObject): Facets {
  const facets: Facets = {};
  for (const option of optionsOf(schema).reverse()) {
    if (isSchema(option.items) && typeof option.items.format === "string") facets.format = option.items.format;
    for (const [keyword, value] of Object.entries(option)) {
      const name = facetNamed(keyword);
      if (name && isScalar(value)) facets[name] = String(value);
    }
  }
  return facets;
}

/** A schema with a field's facets, each under the keyword that its type takes. A list's format is that of its items. */
export function withFacets(schema: JsonObject, { format, min, max, default: initial }: Facets): JsonObject {
  const result = structuredClone(schema);
  const options = optionsOf(result);
  for (const option of options) {
    const kind = option.type === "integer" ? "number" : option.type;
    if (kind !== "number" && kind !== "string" && kind !== "array") continue;
    if (format) Object.assign(isSchema(option.items) ? option.items : option, { format });
    if (min) option[BOUNDS[kind][0]] = Number(min);
    if (max) option[BOUNDS[kind][1]] = Number(max);
  }
  if (initial === undefined) return result;
  const takes = (types: RegExp): boolean => options.some(({ type }) => types.test(String(type)));
  if (takes(/boolean/) && /^(?:true|false)$/.test(initial)) return { ...result, default: initial === "true" };
  return { ...result, default: takes(/number|integer/) && Number.isFinite(Number(initial)) ? Number(initial) : initial };
}
