import { posix } from "node:path";
import type { Span } from "oxc-parser";
import type { Splice } from "../../text.ts";
import { globBase, normalizeGlob } from "../../trust/globs.ts";
import { BUILT_MARK, TypeScriptWriter, typesIn } from "../build/typescript.ts";
import { isTest, isTypeScript } from "../checkout.ts";
import { Comparer } from "../compare.ts";
import { referencesIn, shapeOfType, toMember } from "../declared-type.ts";
import { lineIndex } from "../lines.ts";
import { pascalCase } from "../names.ts";
import { formatPlace, type Model, type Origin, type Signature } from "../parts.ts";
import { named, type ObjectShape, objectOf, type Shape, unresolved } from "../shape.ts";
import { Codebase } from "../typescript/codebase.ts";
import { type Declaration, declaresType, declaresValue, isExported } from "../typescript/module.ts";
import { isBuiltIn } from "../typescript/operators.ts";
import type { Source } from "../typescript/syntax.ts";
import { Findings, type Fix, preferring, type Subject } from "./findings.ts";
import { append, withQuotesOf } from "./splices.ts";

type Declared = Model | Signature;

/** The declarations of one thing: an interface that is declared twice, or a function with its overloads. */
export type Group = readonly [Declaration, ...Declaration[]];

const isBuilt = ({ text }: Source): boolean => text.slice(0, 200).includes(BUILT_MARK);
const isAmbient = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);

/** A model that has only its fence's name, `order_item`, may be `OrderItem` in the code. */
const spellingsOf = (part: Declared): string[] =>
  part.is === "model" && part.name === part.alias ? [part.name, pascalCase(part.name)] : [part.name];

/** Finds the declarations that models and functions stand for, and says what a block's types mean in that code. */
export class Finder {
  readonly writer: TypeScriptWriter;
  readonly comparer: Comparer;
  readonly codebase: Codebase;
  readonly #subject: Subject;
  readonly #found = new Map<Declared, Group[]>();
  readonly #shapes = new Map<string, Shape | undefined>();
  readonly #lines = new Map<Source, (offset: number) => number>();

  constructor(subject: Subject) {
    const parts = [...subject.intent.models, ...subject.intent.functions];
    this.#subject = subject;
    this.writer = new TypeScriptWriter(subject.intent);
    this.comparer = new Comparer((name) => this.writer.findModel(name)?.name === name);
    this.codebase = new Codebase(subject.checkout, [
      ...parts.flatMap(spellingsOf),
      ...this.writer.undeclared(parts.flatMap(typesIn)).keys(),
    ]);
  }

  /** Compares a part with what declares it. Where several things have its name, only what holds for all is reported. */
  compare(part: Declared, findings: Findings, judge: (group: Group, findings: Findings) => void): void {
    findings.compared++;
    const groups = this.#groupsOf(part);
    const [only] = groups;
    if (!only) return void this.#missing(part, findings);
    if (groups.length === 1) return void judge(only, findings);

    const trials = groups.map((group) => {
      const trial = new Findings();
      judge(group, trial);
      return trial;
    });
    const places = groups.slice(0, 3).map((group) => formatPlace(this.placeOf(group)));
    const advice = `${part.name} is declared in ${groups.length} places (${places.join(", ")}). Name the right file under \`implemented_in\``;
    const [closest] = trials.toSorted((a, b) => a.drift.length - b.drift.length);
    if (closest?.drift.length) findings.drift.push(...closest.drift.map((drift) => ({ ...drift, fix: advice })));
    else if (trials.some(({ drift, unchecked }) => drift.length + unchecked.length > 0))
      findings.about(part, this.placeOf(only)).unchecked(null, advice);
  }

  /** The one type of this name that new code can refer to. */
  typeNamed(name: string): Group | undefined {
    const model = this.writer.findModel(name);
    const [group, another] = model ? this.#groupsOf(model) : this.#search([name], declaresType);
    return another ? undefined : group;
  }

  shapeOf(type: string): Shape {
    return shapeOfType(this.writer.type(type), (parts, args) => {
      const name = parts.join(".");
      if (args.length > 0) return isBuiltIn(name) ? undefined : this.#meaningOf(name, args);
      if (!this.#shapes.has(name)) this.#shapes.set(name, this.#meaningOf(name, args));
      return this.#shapes.get(name);
    });
  }

  fieldsOf({ fields }: Model): ObjectShape {
    return objectOf(fields.map((field) => toMember(field, (type) => this.shapeOf(type))));
  }

  placeOf([{ space, node }]: Group): Origin {
    return this.placeIn(space.source, node.id ?? node);
  }

  placeIn(source: Source, { start }: Span): Origin {
    const lineAt = this.#lines.get(source) ?? lineIndex(source.text);
    this.#lines.set(source, lineAt);
    return { path: source.path, line: lineAt(start) };
  }

  /** A fix whose new text holds these of a block's types. */
  fix(source: Source, splices: Splice[] | undefined, types: readonly string[] = []): Fix | string {
    if (!splices) return "it is not written in a form that can be patched";
    const uses = types.flatMap(referencesIn).map(({ name }) => this.writer.findModel(name)?.name ?? name);
    return {
      path: source.path,
      splices: splices.map((splice) => ({ ...splice, text: withQuotesOf(source, splice.text) })),
      uses,
    };
  }

  #meaningOf(name: string, args: Shape[]): Shape | undefined {
    const model = this.writer.findModel(name);
    if (model) return named(this.#groupsOf(model)[0]?.[0].name ?? name, args, () => this.fieldsOf(model));
    if (isBuiltIn(name)) return undefined;
    return named(name.replace(/.*\./, ""), args, () => {
      const group = this.typeNamed(name);
      return group
        ? this.codebase.shapeOf(group, args)
        : unresolved(`no block declares ${name}, and no one declaration in the repository does`);
    });
  }

  #groupsOf(part: Declared): Group[] {
    const groups =
      this.#found.get(part) ??
      this.#search(
        spellingsOf(part),
        part.is === "model" ? declaresType : declaresValue,
        this.#subject.areaOf(part.origin.path)?.covers,
      );
    this.#found.set(part, groups);
    return groups;
  }

  /** Real, exported code comes before tests, built files, ambient declarations and what a module keeps to itself. */
  #search(
    names: readonly string[],
    isWanted: (declaration: Declaration) => boolean,
    covers?: (path: string) => boolean,
  ): Group[] {
    const { codebase } = this;
    const among = (name: string): Declaration[][] => {
      const found = codebase.find(name, codebase.modulesNaming(name, covers), isWanted);
      if (found.length > 0 || !covers) return found;
      // `implemented_in` may name an index file, which only passes the declaration on.
      const passers = codebase.checkout.paths.filter(
        (path) => covers(path) && isTypeScript(path) && /\bexport (?:type )?[*{]/.test(codebase.checkout.read(path) ?? ""),
      );
      return codebase.modulesNaming(name).length === 0
        ? []
        : codebase.find(
            name,
            passers.flatMap((path) => codebase.module(path) ?? []),
            isWanted,
          );
    };
    const groups = (names.map(among).find((found) => found.length > 0) ?? []).flatMap(([first, ...rest]): Group[] =>
      first ? [[first, ...rest]] : [],
    );
    return preferring(
      groups,
      ([{ space }]) => !isTest(space.source.path),
      ([declaration]) => isExported(declaration),
      ([{ space }]) => !isBuilt(space.source),
      ([{ space }]) => !isAmbient(space.source.path),
      ([{ space }]) => !space.parent,
    );
  }

  #missing(part: Declared, findings: Findings): void {
    const notes = findings.about(part);
    const area = this.#subject.areaOf(part.origin.path);
    const broken = spellingsOf(part)
      .flatMap((name) => this.codebase.modulesNaming(name, area?.covers))
      .find(({ fault }) => fault);
    if (broken?.fault) return void notes.unchecked(null, broken.fault, { path: broken.source.path, line: 1 });

    const what = part.is === "model" ? "type" : "export";
    const [elsewhere] = area ? this.#search(spellingsOf(part), part.is === "model" ? declaresType : declaresValue) : [];
    if (elsewhere && isExported(elsewhere[0])) {
      const message = `no such ${what} under \`implemented_in\`, though there is one at ${formatPlace(this.placeOf(elsewhere))}`;
      return void notes.drift("missing_in_code", null, message, "move it, or add its file to `implemented_in`");
    }
    const path = this.#fileFor(part);
    const source = { path: path ?? "", text: (path && this.codebase.checkout.read(path)) ?? "" };
    const code =
      part.is === "model"
        ? this.writer.model(part)
        : this.writer.function(part, isBuilt(source) || isAmbient(source.path) ? "declared" : "stub");
    const fix = path
      ? this.fix(source, append(source, code), typesIn(part))
      : "`implemented_in` names no TypeScript file to add it to";
    notes.drift("missing_in_code", null, `the code has no such ${what}${area ? " under `implemented_in`" : ""}`, fix);
  }

  /** Where a new declaration goes: beside those of its page, in a file that the page names, or in a new one. */
  #fileFor(part: Declared): string | undefined {
    const { intent, checkout, areaOf } = this.#subject;
    const area = areaOf(part.origin.path);
    const siblings = [...intent.models, ...intent.functions].filter(({ origin }) => origin.path === part.origin.path);
    const globs = area?.globs.map(normalizeGlob) ?? [checkout.paths.some((path) => path.startsWith("src/")) ? "src" : ""];
    return [
      ...preferring(siblings, ({ is }) => is === part.is)
        .concat(siblings)
        .flatMap((sibling) => this.#groupsOf(sibling))
        .map(([{ space }]) => space.source.path),
      ...globs.filter((glob) => !/[*?{!]/.test(glob)),
      ...checkout.paths.filter(
        (path) => /(?:^|\/)generated\.ts$/.test(path) && isBuilt({ path, text: checkout.read(path) ?? "" }),
      ),
      ...globs.filter((glob) => !/\.\w+$/.test(globBase(glob))).map((glob) => posix.join(globBase(glob), "intent.ts")),
    ].find((path) => isTypeScript(path) && !isTest(path) && (area?.covers(path) ?? true));
  }
}
