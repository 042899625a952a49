import type { Diagnostic, Program, SourceFile, TypeNode } from "typescript6";
import { clip, oneLine } from "../../text.ts";
import { checkoutOf } from "../checkout.ts";
import { toTypeScript } from "../declared-type.ts";
import { propertyKey } from "../names.ts";
import { type DataModel, type Field, type Intent, modelFinder, typesIn } from "../parts.ts";
import { lazily, type Member, named, plain, type Shape, unresolved } from "../shape.ts";
import { LANGUAGE } from "./globals.ts";
import { Project, RESOLUTION } from "./project.ts";
import { TypeReader } from "./reader.ts";
import { nameOf, ts } from "./syntax.ts";

/** What a name that no block declares stands for. */
export type Foreign = (name: string, args: readonly Shape[]) => Shape | undefined;

/** A number to the checker, and still known by its name. */
const INTEGER = "type integer = number & { readonly integer?: never };";

interface Compiled {
  program: Program;
  source: SourceFile;
  /** By the text that a block has. */
  types: Map<string, TypeNode>;
}

const compiled = new WeakMap<Intent, Compiled>();

/** The models and every type of every block, as one file for the checker. */
function compile({ models, functions, endpoints }: Intent): Compiled {
  const findModel = modelFinder(models);
  const spell = (type: string): string => toTypeScript(type, findModel, "integer");
  const declare = ({ name, fields, values }: DataModel): string =>
    values
      ? `type ${name} = ${values};`
      : `interface ${name} { ${fields.map((field) => `${propertyKey(field.name)}${field.optional ? "?" : ""}: ${spell(field.type)};`).join(" ")} }`;
  const texts = [
    ...new Set(["string", ...models.map(({ name }) => name), ...[...models, ...functions, ...endpoints].flatMap(typesIn)]),
  ];
  const text = [
    ...texts.map((type, index) => `declare const _${index}: ${spell(type)};`),
    INTEGER,
    ...[...new Map(models.map((model) => [model.name, model])).values()].map(declare),
    "export {};",
  ].join("\n");

  const project = Project.of(checkoutOf(new Map([["intent.ts", text]])));
  const rootNames = [project.fileOf("intent.ts")];
  const options = { ...RESOLUTION, strict: true, lib: [LANGUAGE], types: [], target: ts.ScriptTarget.ESNext };
  const program = ts.createProgram({ rootNames, options, host: project.host(false) });
  const [source] = project.sources(["intent.ts"]);
  if (!source) throw new Error("The intent was not compiled.");
  const nodes = source.statements
    .filter(ts.isVariableStatement)
    .map(({ declarationList }) => declarationList.declarations[0]?.type);
  return { program, source, types: new Map(texts.flatMap((type, index) => (nodes[index] ? [[type, nodes[index]]] : []))) };
}

/** A name that nothing here declares may be the code's. */
const UNKNOWN_NAME = /^Cannot find (?:name|namespace)/;

/** What the types of blocks mean, by TypeScript's own checker. So `Omit<User, "password">` is whatever it is to TypeScript. */
export class IntentTypes {
  readonly #intent: Intent;
  readonly #foreign: Foreign;
  #reader: TypeReader | undefined;

  constructor(intent: Intent, foreign: Foreign = () => undefined) {
    this.#intent = intent;
    this.#foreign = foreign;
  }

  /** One of the types that the intent has, or a model's name. */
  shapeOf(type: string): Shape {
    this.#reader ??= this.#openReader();
    return this.#reader.written(this.#nodeOf(type));
  }

  memberOf(field: Field): Member {
    return {
      name: field.name,
      optional: field.optional,
      type: lazily(() => this.shapeOf(field.type || "string")),
      ...remarksOn(field),
    };
  }

  /** Why a type would not compile, as `Pick<User, "nme">` would not. */
  faultOf(type: string): string | undefined {
    const { program, source } = this.#compiled;
    const { pos, end } = this.#nodeOf(type);
    const messageOf = ({ messageText }: Diagnostic): string => ts.flattenDiagnosticMessageText(messageText, " ");
    const own = program.getSemanticDiagnostics(source).filter(({ start = -1 }) => start >= pos && start < end);
    const isValue = /\b(?:typeof|import)\b/.test(type.replace(/"[^"]*"|'[^']*'|\w+\??:/g, ""));
    const message = own.map(messageOf).find((text) => isValue || !UNKNOWN_NAME.test(text));
    return message && `\`${clip(oneLine(type), 60)}\` does not compile: ${clip(oneLine(message), 200)}`;
  }

  get #compiled(): Compiled {
    const known = compiled.get(this.#intent) ?? compile(this.#intent);
    compiled.set(this.#intent, known);
    return known;
  }

  #nodeOf(type: string): TypeNode {
    const node = this.#compiled.types.get(type);
    if (!node) throw new Error(`No block has the type ${type}.`);
    return node;
  }

  #openReader(): TypeReader {
    const { program, source } = this.#compiled;
    const models = new Map(this.#intent.models.map((model) => [model.name, model]));
    return new TypeReader(program.getTypeChecker(), {
      name: (shape) => {
        const { name, declaration, target } = shape;
        if (name === "integer") return plain(name);
        if (declaration && "kind" in declaration)
          return declaration.getSourceFile() === source && models.has(name)
            ? { ...named(name, [], target), model: name }
            : undefined;
        const unknown = unresolved(`no block declares ${name}, and no one declaration in the repository does`);
        return { ...named(name, shape.args, () => this.#foreign(name, shape.args) ?? unknown), isForeign: true };
      },
      member(node) {
        const model = node.parent.parent === source ? models.get(nameOf(node.parent)) : undefined;
        const field = model?.fields.find(({ name }) => name === nameOf(node));
        return field && remarksOn(field);
      },
    });
  }
}

const remarksOn = ({ description, facets }: Field): Partial<Member> => ({ description, stated: () => ({ values: facets }) });
