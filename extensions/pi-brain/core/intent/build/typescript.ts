import { byCodePoint, oneLine } from "../../text.ts";
import { BUILT_MARK } from "../checkout.ts";
import { isBuiltIn, referencesIn, toTypeScript } from "../declared-type.ts";
import { propertyKey } from "../names.ts";
import { type DataModel, type Field, type Intent, modelFinder, type Origin, type Signature, typesIn } from "../parts.ts";

/** Ends the message of a function that `sync-code` added, and that nobody has written yet. */
export const STUB_MESSAGE = "is not implemented yet";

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

  model({ name, description, origin, fields, values }: DataModel): string {
    if (values) return `${docComment([description, fromPage(origin)])}export type ${name} = ${values};\n`;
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
    const code = form === "declared" ? `declare ${head};` : `${head} {\n  throw new Error("${name} ${STUB_MESSAGE}");\n}`;
    return `${docComment([description, fromPage(origin), notes.join("\n")])}export ${code}\n`;
  }

  /** The methods of one class, as an interface that it can implement. */
  methods(holder: string, signatures: readonly Signature[]): string {
    const members = signatures.map(
      (each) =>
        `${docComment([each.description, fromPage(each.origin)], "  ")}  ${propertyKey(each.name.slice(holder.length + 1)).replace(/^new$/, '"new"')}${this.signature(each)};\n`,
    );
    return `export interface ${holder} {\n${members.join("")}}\n`;
  }

  /** The names in some types that neither a block nor the language declares, each with its most type arguments. */
  undeclared(types: readonly string[]): Map<string, number> {
    const names = new Map<string, number>();
    for (const { name, arity } of types.flatMap(referencesIn))
      if (!this.findModel(name) && !isBuiltIn(name, arity)) names.set(name, Math.max(arity, names.get(name) ?? 0));
    return new Map([...names].sort(([a], [b]) => byCodePoint(a, b)));
  }
}

/** Stands in for a type that no block declares, so that the file compiles by itself. */
function placeholder(name: string, arity: number, types: readonly string[]): string {
  // `Pick<Money, "cents">` and `Money["cents"]` do not compile with `unknown`.
  const isTakenApart = types.some(
    (type) => type.includes(name) && /\b(?!Promise|Array)[A-Z]\w*<|\[[^\]]|`|\.\.\./.test(type.replaceAll(`${name}<`, "")),
  );
  const [own, ...namespaces] = name.split(".").reverse();
  const parameters = arity === 0 ? "" : `<${Array.from({ length: arity }, (_, index) => `_${index} = unknown`).join(", ")}>`;
  const alias = `type ${own}${parameters} = ${isTakenApart ? "any" : "unknown"};`;
  const code = namespaces.length === 0 ? alias : `declare namespace ${namespaces.reverse().join(".")} {\n  ${alias}\n}`;
  return `${docComment(["No approved block declares this type."])}${code}\n`;
}

export function buildTypes(intent: Intent): string {
  const writer = new TypeScriptWriter(intent);
  const types = [...intent.models, ...intent.functions].flatMap(typesIn);
  const holders = Map.groupBy(intent.functions, ({ name }) => name.slice(0, Math.max(0, name.indexOf("."))));
  return [
    `// ${BUILT_MARK}. To change it, revise the pages that it names.\n`,
    ...[...writer.undeclared(types)]
      .filter(([name]) => !holders.has(name))
      .map(([name, arity]) => placeholder(name, arity, types)),
    ...intent.models.map((model) => writer.model(model)),
    ...[...holders].flatMap(([holder, signatures]) =>
      holder ? writer.methods(holder, signatures) : signatures.map((signature) => writer.function(signature, "declared")),
    ),
  ].join("\n");
}
