import { byCodePoint, oneLine } from "../../text.ts";
import { referencesIn, toTypeScript } from "../declared-type.ts";
import { propertyKey } from "../names.ts";
import { type DataModel, type Field, type Intent, modelFinder, type Origin, type Signature } from "../parts.ts";
import { isBuiltIn } from "../typescript/operators.ts";

/** Marks a file as built, so that `diff` prefers real declarations to it. */
export const BUILT_MARK = "Built by pi-brain from approved intent";
export const isBuilt = (text: string): boolean => text.slice(0, 300).includes(BUILT_MARK);

export const fromPage = ({ path }: Origin): string => `From ${oneLine(path)}`;

/** A comment that no text can end early, or turn into a directive for the compiler. */
export function docComment(paragraphs: readonly string[], indent = ""): string {
  const lines = paragraphs
    .filter(Boolean)
    .join("\n\n")
    .replaceAll("*/", "*\\/")
    .replace(/@(?=ts-|jsx|vitest-|jest-|internal)/g, "\\@\u200B")
    .split(/\r\n|[\n\r\u2028\u2029]/);
  if (lines.length === 1) return lines[0] ? `${indent}/** ${lines[0]} */\n` : "";
  return `${indent}/**\n${lines.map((line) => `${indent} * ${line}`.trimEnd()).join("\n")}\n${indent} */\n`;
}

/** The types that a model or a function is made of. */
export const typesIn = (part: DataModel | Signature): string[] =>
  part.is === "model" ? part.fields.map(({ type }) => type) : [...part.params.map(({ type }) => type), part.returns];

/** Writes models and functions as TypeScript. */
export class TypeScriptWriter {
  readonly findModel: (name: string) => DataModel | undefined;

  constructor({ models }: Intent) {
    this.findModel = modelFinder(models);
  }

  type(type: string): string {
    return toTypeScript(type, this.findModel);
  }

  /** `total?: number` */
  field({ name, optional, type }: Field): string {
    return `${propertyKey(name)}${optional ? "?" : ""}: ${this.type(type)}`;
  }

  model({ name, description, origin, fields }: DataModel): string {
    const members = fields.map((field) => `${docComment([field.description], "  ")}  ${this.field(field)};\n`);
    return `${docComment([description, fromPage(origin)])}export interface ${name} {\n${members.join("")}}\n`;
  }

  /** `(id: string): Cart` */
  signature({ params, returns }: Signature): string {
    return `(${params.map((param) => this.field(param)).join(", ")}): ${this.type(returns)}`;
  }

  /** Declared, or with a body that throws until someone writes it. */
  function(signature: Signature, form: "declared" | "stub"): string {
    const { name, description, origin, params } = signature;
    const notes = params.filter((param) => param.description).map((param) => `@param ${param.name} ${param.description}`);
    const head = `function ${name}${this.signature(signature)}`;
    const code = form === "declared" ? `declare ${head};` : `${head} {\n  throw new Error("${name} is not implemented yet");\n}`;
    return `${docComment([description, fromPage(origin), notes.join("\n")])}export ${code}\n`;
  }

  /** The names in some types that neither a block nor the language declares, each with its most type arguments. */
  undeclared(types: readonly string[]): Map<string, number> {
    const names = new Map<string, number>();
    for (const { name, arity } of types.flatMap(referencesIn))
      if (!this.findModel(name) && !isBuiltIn(name)) names.set(name, Math.max(arity, names.get(name) ?? 0));
    return new Map([...names].sort(([a], [b]) => byCodePoint(a, b)));
  }
}

/** Stands in for a type that no block declares, so that the file compiles by itself. */
function placeholder([name, arity]: [string, number]): string {
  const [own, ...namespaces] = name.split(".").reverse();
  const parameters = arity === 0 ? "" : `<${Array.from({ length: arity }, (_, index) => `_${index} = unknown`).join(", ")}>`;
  const alias = `type ${own}${parameters} = unknown;`;
  const code = namespaces.length === 0 ? alias : `declare namespace ${namespaces.reverse().join(".")} {\n  ${alias}\n}`;
  return `${docComment(["No approved block declares this type."])}${code}\n`;
}

export function buildTypes(intent: Intent): string {
  const writer = new TypeScriptWriter(intent);
  return [
    `// ${BUILT_MARK}. To change it, revise the pages that it names.\n`,
    ...[...writer.undeclared([...intent.models, ...intent.functions].flatMap(typesIn))].map(placeholder),
    ...intent.models.map((model) => writer.model(model)),
    ...intent.functions.map((signature) => writer.function(signature, "declared")),
  ].join("\n");
}
