import type { Span } from "oxc-parser";
import type { Splice } from "../../text.ts";
import { lineFinder } from "../../text.ts";
import { isBuilt, TypeScriptWriter, typesIn } from "../build/typescript.ts";
import { isAmbient, isTest, isTypeScript } from "../checkout.ts";
import { Comparer } from "../compare.ts";
import { referencesIn, shapeOfType, toMember } from "../declared-type.ts";
import { pascalCase } from "../names.ts";
import type { DataModel, Field, Origin, Signature } from "../parts.ts";
import { type Member, mayHaveFields, named, type ObjectShape, objectOf, type Shape, unresolved, unwrap } from "../shape.ts";
import { Codebase } from "../typescript/codebase.ts";
import { type Declaration, declaresType, declaresValue, isExported, type Space } from "../typescript/module.ts";
import { isBuiltIn } from "../typescript/operators.ts";
import type { Source } from "../typescript/syntax.ts";
import { type Fix, preferring, type Subject } from "./findings.ts";
import { withQuotesOf } from "./splices.ts";

export type Declared = DataModel | Signature;

/** The declarations of one thing: an interface that is declared twice, or a function with its overloads. */
export type Group = readonly [Declaration, ...Declaration[]];

/** A model that has only its fence's name, `order_item`, may be `OrderItem` in the code. */
export const spellingsOf = (part: Declared): string[] =>
  part.is === "model" && part.name === part.alias ? [part.name, pascalCase(part.name)] : [part.name];

const headOf = (name: string): string => name.replace(/\..*/, "");

type Overlap = "little" | "some" | "most";

/** How many field names a type shares with a model. One whose fields are not all known is never ruled out. */
function overlapOf(fields: readonly Field[], type: Shape): Overlap {
  const shape = unwrap(type);
  if (fields.length === 0) return "most";
  if (shape.is !== "object") return mayHaveFields(shape) ? "most" : "little";
  const own = [...shape.members.values()].filter(({ incidental }) => !incidental).length;
  const shared = fields.filter(({ name }) => shape.members.has(name)).length;
  if (shape.gap || 2 * shared > Math.max(fields.length, own)) return "most";
  return 2 * shared >= Math.min(fields.length, shape.members.size) ? "some" : "little";
}

/** Finds the declarations that models and functions stand for, and says what a block's types mean in that code. */
export class Finder {
  readonly subject: Subject;
  readonly writer: TypeScriptWriter;
  readonly comparer: Comparer;
  readonly codebase: Codebase;
  readonly #found = new Map<Declared, Group[]>();
  readonly #models = new Map<DataModel, Shape>();
  readonly #lines = new Map<Source, (offset: number) => number>();

  constructor(subject: Subject) {
    const parts = [...subject.intent.models, ...subject.intent.functions];
    this.subject = subject;
    this.writer = new TypeScriptWriter(subject.intent);
    this.comparer = new Comparer((name) => this.writer.findModel(name)?.name === name);
    const others = [...this.writer.undeclared(parts.flatMap(typesIn)).keys()].map(headOf);
    this.codebase = new Codebase(subject.checkout, [...parts.flatMap(spellingsOf), ...others]);
  }

  /** What declares a part, within its page's `implemented_in`. */
  groupsOf(part: Declared): Group[] {
    const groups = this.#found.get(part) ?? this.search(part, this.subject.areaOf(part.origin.path)?.covers);
    this.#found.set(part, groups);
    return groups;
  }

  search(part: Declared, covers?: (path: string) => boolean): Group[] {
    const isWanted = part.is === "model" ? declaresType : declaresValue;
    const fields = part.is === "model" ? part.fields : [];
    return spellingsOf(part).reduce<Group[]>(
      (found, name) => (found.length > 0 ? found : this.#best(this.#named(name, isWanted, covers), fields)),
      [],
    );
  }

  /** The one type of this name that new code can refer to. */
  typeNamed(name: string): Group | undefined {
    const model = this.writer.findModel(name);
    const [group, another] = model ? this.groupsOf(model) : this.#best(this.#named(name, declaresType), []);
    return another ? undefined : group;
  }

  /** What a block's type means beside the code in `space`. A name is a model's, else that module's, else the repository's. */
  shapeOf(type: string, space: Space | undefined): Shape {
    return shapeOfType(this.writer.type(type), (parts, args) => {
      const name = parts.join(".");
      const model = args.length === 0 ? this.writer.findModel(name) : undefined;
      if (model) return this.#modelShape(model, space);
      if (isBuiltIn(name)) return undefined;
      const seenFrom = (from: Space | undefined): Shape | undefined => from && this.codebase.scopeOf(from).type(parts, args);
      const unknown = unresolved(`no block declares ${name}, and no one declaration in the repository does`);
      return named(name, args, () => seenFrom(space) ?? seenFrom(this.typeNamed(headOf(name))?.[0].space) ?? unknown);
    });
  }

  memberOf(field: Field, space: Space | undefined): Member {
    return toMember(field, (type) => this.shapeOf(type, space));
  }

  fieldsOf({ fields }: DataModel, space: Space | undefined): ObjectShape {
    return objectOf(fields.map((field) => this.memberOf(field, space)));
  }

  placeOf([{ space, node }]: Group): Origin {
    return this.placeIn(space.source, node.id ?? node);
  }

  placeIn(source: Source, { start }: Span): Origin {
    const lineAt = this.#lines.get(source) ?? lineFinder(source.text);
    this.#lines.set(source, lineAt);
    return { path: source.path, line: lineAt(start) };
  }

  /** A fix whose new text holds these of a block's types. */
  fix(source: Source, splices: Splice[] | undefined, types: readonly string[] = []): Fix | string {
    if (!splices) return "it is not written in a form that can be patched";
    const uses = types.flatMap(referencesIn).map(({ name }) => this.writer.findModel(name)?.name ?? headOf(name));
    return {
      path: source.path,
      splices: splices.map((splice) => ({ ...splice, text: withQuotesOf(source, splice.text) })),
      uses,
    };
  }

  #modelShape(model: DataModel, space: Space | undefined): Shape {
    const groups = this.groupsOf(model);
    const [declaration] = groups[0] ?? [];
    const shape =
      this.#models.get(model) ?? named(declaration?.name ?? model.name, [], () => this.fieldsOf(model, declaration?.space));
    this.#models.set(model, shape);
    // Where the module means another type by this name, the block may mean either.
    const meant = space && declaration && this.codebase.meaningOf(space, declaration.name);
    const meansAnother = meant && !groups.some(([own]) => meant.includes(own));
    return meansAnother
      ? {
          is: "unresolved",
          why: `${declaration?.name} is another type here than the model of that name`,
          text: `the model ${model.name}`,
        }
      : shape;
  }

  /** What a test file keeps to itself is a stand-in, and never the code. */
  #named(name: string, isWanted: (declaration: Declaration) => boolean, covers?: (path: string) => boolean): Group[] {
    const { codebase } = this;
    const direct = codebase.find(name, codebase.modulesNaming(name, covers), isWanted);
    const found =
      direct.length === 0 && covers && codebase.modulesNaming(name).length > 0
        ? codebase.find(name, this.#indexFiles(covers), isWanted)
        : direct;
    return found.flatMap(([first, ...rest]): Group[] =>
      first && (covers || isExported(first) || !isTest(first.space.source.path)) ? [[first, ...rest]] : [],
    );
  }

  /** The likeliest of several namesakes. A built file always resembles its model, so it yields to any real type that might be meant. */
  #best(groups: Group[], fields: readonly Field[]): Group[] {
    if (groups.length < 2) return groups;
    const overlap = (group: Group): Overlap => overlapOf(fields, this.codebase.shapeOf(group));
    return preferring(
      groups,
      ([{ space }]) => !isTest(space.source.path),
      (group) => overlap(group) !== "little",
      ([declaration]) => isExported(declaration),
      ([{ space }]) => !isBuilt(space.source.text),
      ([{ space }]) => !isAmbient(space.source.path),
      (group) => overlap(group) === "most",
      ([{ space }]) => !space.parent,
    );
  }

  /** `implemented_in` may name a file that only passes a declaration on. */
  #indexFiles(covers: (path: string) => boolean): Space[] {
    const { paths, read } = this.subject.checkout;
    return paths
      .filter((path) => isTypeScript(path) && covers(path) && /\bexport (?:type )?[*{]/.test(read(path) ?? ""))
      .flatMap((path) => this.codebase.module(path) ?? []);
  }
}
