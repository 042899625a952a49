import { oneLine } from "../text.ts";
import type { Facets } from "./facets.ts";

export const BLOCK_TYPES = ["data_model", "enum", "api_surface", "behavior", "invariant"] as const;
export type BlockType = (typeof BLOCK_TYPES)[number];

/** A line of a page. */
export interface Origin {
  path: string;
  line: number;
}

/** A field of a model, or a parameter. */
export interface Field {
  name: string;
  /** A TypeScript type, in which `integer`, `date` and `json` are also known. */
  type: string;
  optional: boolean;
  description: string;
  facets: Facets;
}

interface Named {
  name: string;
  description: string;
  origin: Origin;
}

/** Where a block says that its code is: `src/db/schema.ts#usersTable`. */
export interface CodeName {
  path: string;
  name: string;
}

/** A `data_model`, or an `enum`. */
export interface DataModel extends Named {
  is: "model";
  /** The name in its fence, by which other blocks may also refer to it. */
  alias: string;
  fields: Field[];
  /** An enum's values, as a type. It has no fields. */
  values?: string;
  code: CodeName | undefined;
}

/** A method's name is `Class.method`. */
export interface Signature extends Named {
  is: "function";
  params: Field[];
  returns: string;
  code: CodeName | undefined;
}

/** Its name is `GET /carts/{id}`. What is `undefined` was not stated, and so cannot drift. */
export interface Endpoint extends Named {
  is: "endpoint";
  method: string;
  path: string;
  params: Field[];
  query: Field[] | undefined;
  request: string | undefined;
  response: string | undefined;
  status: string | undefined;
  errors: ErrorResponse[];
}

export interface ErrorResponse {
  status: string;
  response: string | undefined;
  description: string;
}

export interface TestCase {
  title: string;
  notes: string[];
}

/** A behavior, which is one case, or an invariant, which is one a rule. */
export interface Suite extends Named {
  is: "behavior" | "invariant";
  cases: TestCase[];
}

/** One thing that a block asks of the code. */
export type Part = DataModel | Signature | Endpoint | Suite;

export interface Block {
  /** `undefined` for a type that does not exist. */
  type: BlockType | undefined;
  name: string;
  origin: Origin;
  parts: Part[];
  /** What keeps it from being built. */
  faults: Remark[];
  /** What is ignored in it, and may be a slip. */
  doubts: Remark[];
}

export interface Remark {
  line: number;
  message: string;
}

/** All that a scope's approved pages ask for. */
export interface Intent {
  scope: string;
  models: DataModel[];
  functions: Signature[];
  endpoints: Endpoint[];
  suites: Suite[];
}

/** `wiki/shop/adrs/cart.md:14` */
export const formatPlace = ({ path, line }: Origin): string => `${oneLine(path)}:${line}`;

/** The types that a part is made of. */
export function typesIn(part: DataModel | Signature | Endpoint): string[] {
  const typesOf = (fields: readonly Field[] = []): string[] => fields.map(({ type }) => type);
  if (part.is === "model") return part.values ? [part.values] : typesOf(part.fields);
  if (part.is === "function") return [...typesOf(part.params), part.returns];
  const bodies = [part.request, part.response, ...part.errors.map(({ response }) => response)];
  return [...typesOf(part.params), ...typesOf(part.query), ...bodies].flatMap((type) => type || []);
}

/** Finds a model by its name, or else by the name in its fence. */
export function modelFinder(models: readonly DataModel[]): (name: string) => DataModel | undefined {
  const known = new Map([
    ...models.map((model) => [model.alias, model] as const),
    ...models.map((model) => [model.name, model] as const),
  ]);
  return (name) => known.get(name);
}

/** `/carts/{id}` and `/carts/{cartId}` are one route. */
export const routeOf = (path: string): string => path.replace(/\{[^{}]*\}/g, "{}");

export const pathParameters = (path: string): string[] => Array.from(path.matchAll(/\{([^{}]+)\}/g), ([, name = ""]) => name);
