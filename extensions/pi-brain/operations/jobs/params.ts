import type { Fields } from "../../core/yaml/values.ts";
import type { Context, Outcome } from "../context.ts";

/** One input of a job. The same declaration gives a tool's schema, a command's arguments and the CLI's options. */
export interface Param {
  /** `text` if absent. */
  type?: "text" | "number" | "flag" | "list" | "map";
  /** For the model and for `--help`. Every word costs tokens on each request, so omit it where the name says enough. */
  about?: string;
  required?: true;
  choices?: readonly string[];
  /** The largest number that counts. Numbers are whole, and start at 1. */
  most?: number;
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

/** How a job is called. */
export interface Signature<P extends Params = Params> {
  verb?: string;
  params: P;
}

type ValueOf<P extends Param> = P extends { type: "number" }
  ? number
  : P extends { type: "flag" }
    ? boolean
    : P extends { type: "list" }
      ? string[]
      : P extends { type: "map" }
        ? Fields
        : P extends { choices: readonly (infer Choice)[] }
          ? Choice
          : string;

export type Input<P extends Params> = {
  [Name in keyof P as P[Name] extends { required: true } ? Name : never]: ValueOf<P[Name]>;
} & {
  [Name in keyof P as P[Name] extends { required: true } ? never : Name]?: ValueOf<P[Name]>;
};

export type Operation<P extends Params> = (context: Context, input: Input<P>) => Promise<Outcome> | Outcome;

/** `dry_run` → `dry-run` */
export const optionName = (name: string): string => name.replaceAll("_", "-");

export function typedParams({ params }: Signature): [string, Param][] {
  return Object.entries(params).filter(([, param]) => param.only !== "tool");
}

/** `ask <question> [--limit N]` */
export function usageOf(declared: Signature): string {
  const parts = typedParams(declared).map(([name, { type, position, required, choices }]) => {
    const value = type === "flag" ? "" : ` ${choices?.join("|") ?? (type === "number" ? "N" : optionName(name).toUpperCase())}`;
    const typed = position ? `${optionName(name)}${type === "list" ? "…" : ""}` : `--${optionName(name)}${value}`;
    return required ? (position ? `<${typed}>` : typed) : `[${typed}]`;
  });
  return [declared.verb, ...parts].join(" ");
}

export function toolParams({ params }: Signature): [string, Param][] {
  return Object.entries(params).filter(([, param]) => param.only !== "people");
}
