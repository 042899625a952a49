import { late } from "../../core/late.ts";
import type { Context, Outcome } from "../context.ts";

/** One input of a job. The same declaration gives a tool's schema, a command's arguments and the CLI's options. */
export interface Param {
  /** `text` if absent. */
  type?: "text" | "number" | "flag" | "list";
  /** For the model and for `--help`. Every word costs tokens on each request, so omit it where the name says enough. */
  about?: string;
  required?: true;
  choices?: readonly string[];
  /**
   * How it is typed. Absent: as `--name value`. `word`: by position; a list takes all that remain.
   * `rest`: the remaining text. `verbatim`: the same, but in a slash command options must come before it.
   */
  position?: "word" | "rest" | "verbatim";
  complete?: "scope" | "page" | "inbox" | "kind" | "task" | "persona" | "rfc";
  /** Keeps it out of the tool's schema, or out of what people type. */
  only?: "people" | "tool";
}

export type Params = Readonly<Record<string, Param>>;

type ValueOf<P extends Param> = P extends { type: "number" }
  ? number
  : P extends { type: "flag" }
    ? boolean
    : P extends { type: "list" }
      ? string[]
      : P extends { choices: readonly (infer Choice)[] }
        ? Choice
        : string;

export type Input<P extends Params> = {
  [Name in keyof P as P[Name] extends { required: true } ? Name : never]: ValueOf<P[Name]>;
} & {
  [Name in keyof P as P[Name] extends { required: true } ? never : Name]?: ValueOf<P[Name]>;
};

export interface Tool {
  name: string;
  /** The job's summary if absent. */
  description?: string;
  /** When pi offers it to the model. */
  active: "always" | "with home" | "without home";
  /** It changes nothing but caches. */
  readOnly?: true;
  /** It may open a dialog or rewrite pages, so pi runs its batch one call at a time. */
  sequential?: true;
}

interface Doors {
  /** The CLI verb and the `/brain:` command, such as `ask` or `tend resolve`. Absent for a job that is only a tool. */
  verb?: string;
  /** Keeps the verb to one of those two doors. */
  only?: "cli" | "pi";
  summary: string;
  tool?: Tool;
}

export type Operation<In> = (context: Context, input: In) => Promise<Outcome> | Outcome;

/** An operation, and how each door offers it. */
export interface Job extends Doors {
  params: Params;
  /** Checks the input, whichever door it came through, then loads the operation and runs it. */
  run(context: Context, input: unknown): Promise<Outcome>;
}

export interface Declaration<P extends Params> extends Doors {
  params: P;
  /** Imports the operation on first use, which keeps start-up quick. */
  load(): Promise<Operation<Input<P>>>;
}

export function job<const P extends Params>(declared: Declaration<P>): Job {
  return { ...declared, run: async (context, input) => (await late(() => import("./run.ts"))).runJob(declared, context, input) };
}

export function fitsHome({ active }: Tool, hasHome: boolean): boolean {
  return active === "always" || (active === "with home") === hasHome;
}

export function toolDescription({ tool, summary }: Job): string {
  return tool?.description ?? `${summary}.`;
}

export type ToolSchema = {
  type: "object";
  properties: Record<string, { type: string; enum?: string[]; description?: string }>;
  required?: string[];
};

const JSON_TYPES = {
  text: { type: "string" },
  number: { type: "number" },
  flag: { type: "boolean" },
  list: { type: "array", items: { type: "string" } },
};

/** The JSON Schema of a job's tool. */
export function toolSchema({ params }: Job): ToolSchema {
  const offered = Object.entries(params).filter(([, param]) => param.only !== "people");
  const required = offered.filter(([, param]) => param.required).map(([name]) => name);
  const properties = offered.map(([name, { type = "text", about, choices }]) => [
    name,
    { ...JSON_TYPES[type], ...(choices && { enum: choices }), ...(about && { description: about }) },
  ]);
  return { type: "object", properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

/** `dry_run` → `dry-run` */
export const optionName = (name: string): string => name.replaceAll("_", "-");

export function typedParams({ params }: Pick<Job, "params">): [string, Param][] {
  return Object.entries(params).filter(([, param]) => param.only !== "tool");
}

/** `ask <question> [--limit N]` */
export function usageOf(declared: Pick<Job, "verb" | "params">): string {
  const parts = typedParams(declared).map(([name, { type, position, required, choices }]) => {
    const value = type === "flag" ? "" : ` ${choices?.join("|") ?? (type === "number" ? "N" : optionName(name).toUpperCase())}`;
    const typed = position ? `${optionName(name)}${type === "list" ? "…" : ""}` : `--${optionName(name)}${value}`;
    return required ? (position ? `<${typed}>` : typed) : `[${typed}]`;
  });
  return [declared.verb, ...parts].join(" ");
}
