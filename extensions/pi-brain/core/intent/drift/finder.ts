import type { Node, SourceFile, Symbol as TypeSymbol } from "typescript6";
import { isGeneratedSource } from "../../repositories/generated.ts";
import type { Splice } from "../../text.ts";
import { TypeScriptWriter } from "../build/typescript.ts";
import { isAmbient, isTest } from "../checkout.ts";
import { Comparer } from "../compare.ts";
import { isBuiltIn, referencesIn } from "../declared-type.ts";
import { type DataModel, type Origin, typesIn } from "../parts.ts";
import { fileFor } from "../patch/placement.ts";
import { addImport, withQuotesOf } from "../patch/splices.ts";
import { mayHaveFields, type NamedShape, type Shape, unresolved, unwrap } from "../shape.ts";
import { dataShape, enumShape } from "../typescript/declared.ts";
import { IntentTypes } from "../typescript/intent-types.ts";
import { isExported, moduleOf } from "../typescript/module.ts";
import { Program } from "../typescript/program.ts";
import { Project } from "../typescript/project.ts";
import type { Candidate } from "../typescript/search.ts";
import { ts } from "../typescript/syntax.ts";
import { areaOf, Candidates, type Declared } from "./candidates.ts";
import { type Fix, preferring, type Subject } from "./findings.ts";

/** TypeScript has one `number`. A column or a schema may say more, and a whole number is still a number. */
export const ALIKE_IN_CODE = { integer: ["number"], number: ["integer", "float"], string: ["date"], Date: ["date"] };

const headOf = (name: string): string => name.replace(/\..*/, "");

/**
 * Whether a type only happens to have a model's name. One field in common is enough to doubt that,
 * and so is a single field, which may have been renamed.
 */
export function sharesNoField({ fields }: DataModel, shape: Shape): boolean {
  const object = unwrap(shape);
  if (object.is !== "object") return !mayHaveFields(shape) && fields.length > 0;
  const own = [...object.members.values()].filter(({ incidental }) => !incidental);
  return !object.gap && Math.max(fields.length, own.length) > 1 && !fields.some(({ name }) => object.members.has(name));
}

/** Finds the code of each model and function, and reads it with the checker. */
export class Finder {
  readonly subject: Subject;
  readonly project: Project;
  readonly program: Program;
  readonly candidates: Candidates;
  readonly writer: TypeScriptWriter;
  readonly comparer: Comparer;
  readonly #found = new Map<Declared, Candidate[]>();
  readonly #shapes = new Map<Candidate, Shape | undefined>();
  readonly #types = new Map<SourceFile | undefined, IntentTypes>();
  /** The model that each declaration is. */
  readonly #models = new Map<object | undefined, string>();

  constructor(subject: Subject) {
    const parts = [...subject.intent.models, ...subject.intent.functions];
    this.subject = subject;
    this.project = Project.of(subject.checkout);
    this.candidates = new Candidates(subject);
    this.writer = new TypeScriptWriter(subject.intent);
    this.comparer = new Comparer({ modelOf: (shape) => this.#modelOf(shape), alike: ALIKE_IN_CODE });

    const possible = parts.map((part) => [part, this.candidates.of(part, areaOf(subject, part))] as const);
    const others = [...this.writer.undeclared(parts.flatMap(typesIn)).keys()].flatMap(
      (name) => this.#onlyType(headOf(name)) ?? [],
    );
    const nodes = [...possible.flatMap(([, found]) => found), ...others].flatMap(({ node }) => node ?? []);
    this.program = Program.for(this.project, nodes);
    for (const [part, found] of possible) {
      const best = this.#best(part, found);
      this.#found.set(part, best);
      if (part.is === "model")
        for (const each of best) this.#models.set(each.form === "prisma" ? each.block.shape.declaration : each.node, part.name);
    }
  }

  /** What declares a part. There are several only where nothing tells them apart. */
  declarationsOf(part: Declared): Candidate[] {
    return this.#found.get(part) ?? [];
  }

  shapeOf(model: DataModel, found: Candidate): Shape {
    return (
      this.#read(model, found) ?? unresolved(`${found.name} is no type, schema or table that can be read${this.program.cause}`)
    );
  }

  /** The intent's types beside some code. A name that no block declares is that file's, or else the repository's. */
  typesBeside({ node }: Candidate): IntentTypes {
    const source = node?.getSourceFile();
    const types =
      this.#types.get(source) ?? new IntentTypes(this.subject.intent, (name, args) => this.#foreign(name, args, source));
    this.#types.set(source, types);
    return types;
  }

  placeOf(node: Node | undefined): Origin | undefined {
    return node && this.project.placeOf(node);
  }

  /** A fix whose new text holds these of a block's types. It also imports those that the file lacks. */
  fix(source: SourceFile, splices: Splice[] | undefined, types: readonly string[] = []): Fix | string {
    const path = this.project.pathOf(source.fileName);
    if (!path || !splices) return "it is not written in a form that can be patched";
    const { declarations, imports } = moduleOf(source);
    const names = types.flatMap(referencesIn).map(({ name }) => this.writer.findModel(name)?.name ?? headOf(name));
    const lacking = [...new Set(names)].filter((name) => !declarations.has(name) && !imports.has(name));
    const added = lacking.flatMap((name) => {
      const model = this.writer.findModel(name);
      const [found] = model ? this.declarationsOf(model) : isBuiltIn(name) ? [] : [this.#onlyType(name)];
      const home = found ? found.form === "type" && found.path : model && fileFor(this, model);
      return home && home !== path
        ? addImport(source, path, found && found.name !== name ? `${found.name} as ${name}` : name, home)
        : [];
    });
    return {
      path,
      splices: [...added, ...splices].map((splice) => ({ ...splice, text: withQuotesOf(source.text, splice.text) })),
    };
  }

  #read(model: DataModel, found: Candidate): Shape | undefined {
    if (found.form === "prisma") return found.block.shape;
    if (!this.#shapes.has(found))
      this.#shapes.set(
        found,
        dataShape(this.program, found.node) ?? (model.values ? enumShape(this.program, found.node) : undefined),
      );
    return this.#shapes.get(found);
  }

  #modelOf({ model, declaration, name }: NamedShape): string | undefined {
    const known = model ?? (declaration && this.#models.get(declaration));
    const namesake = known ? undefined : this.writer.findModel(name);
    if (!namesake) return known;
    // Prisma's client declares each model anew, and a name that leads nowhere is reported once, as its model missing.
    const [found] = this.declarationsOf(namesake);
    const file = declaration && "kind" in declaration ? declaration.getSourceFile().fileName : "";
    return (found?.form === "prisma" ? !declaration || /[.@/]prisma\/|\/generated\//.test(file) : !found && !declaration)
      ? namesake.name
      : undefined;
  }

  #onlyType(name: string): Candidate | undefined {
    const all = this.candidates.search.named(name).filter((found) => found.form !== "value" && !this.candidates.isBuilt(found));
    const [found, another] = preferring(
      all,
      ({ path }) => !isTest(path),
      ({ node }) => !node || isExported(node),
    );
    return another ? undefined : found;
  }

  #foreign(name: string, args: readonly Shape[], source: SourceFile | undefined): Shape | undefined {
    const { checker, reader } = this.program;
    const [head = "", ...inner] = name.split(".");
    const only = this.#onlyType(head);
    const meaning = ts.SymbolFlags.Type | ts.SymbolFlags.Namespace | ts.SymbolFlags.Alias;
    const meant = (symbol: TypeSymbol | undefined): TypeSymbol | undefined =>
      symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const step = (holder: TypeSymbol | undefined, key: string): TypeSymbol | undefined =>
      meant(holder && checker.getExportsOfModule(holder).find((each) => each.name === key));
    const symbol = [source, only?.node]
      .map((place) => inner.reduce(step, meant(checker.resolveName(head, place, meaning, false))))
      .find((each) => each && each.flags & ts.SymbolFlags.Type);
    if (symbol) return reader.declared(symbol, args);
    return only?.form === "prisma" ? only.block.shape : undefined;
  }

  /** The likeliest of several namesakes. */
  #best(part: Declared, all: Candidate[]): Candidate[] {
    const isReadable = (found: Candidate): boolean => part.is === "function" || this.#read(part, found) !== undefined;
    // A variable that is merely called `users` may be anything. One that cannot be typed may still be the table.
    const isUntyped = ({ node }: Candidate): boolean =>
      node !== undefined && (this.program.checker.getTypeAtLocation(node).flags & ts.TypeFlags.Any) !== 0;
    const possible = all.filter(
      (found) =>
        isReadable(found) ||
        isUntyped(found) ||
        /^\p{Lu}|(?:schema|table|model)$/u.test(found.name) ||
        /(?:Schema|Table|Model)$/.test(found.name),
    );
    if (possible.length < 2) return possible;
    return preferring(
      possible,
      ({ path }) => !isTest(path),
      ({ form }) => form !== "holder",
      isReadable,
      (found) => part.is === "function" || !sharesNoField(part, this.shapeOf(part, found)),
      ({ node }) => !node || isExported(node),
      ({ path }) => !isAmbient(path) && !isGeneratedSource(path),
      ({ node }) => !ts.findAncestor(node, ts.isModuleBlock),
    );
  }
}
