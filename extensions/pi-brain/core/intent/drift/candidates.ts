import { posix } from "node:path";
import type { PathMatcher } from "../../rules/globs.ts";
import { isBuilt, isTest } from "../checkout.ts";
import { referencesIn } from "../declared-type.ts";
import { nameKey } from "../names.ts";
import { type DataModel, modelFinder, type Signature, typesIn } from "../parts.ts";
import { isExported, moduleOf } from "../typescript/module.ts";
import { Project } from "../typescript/project.ts";
import { type Candidate, Search } from "../typescript/search.ts";
import { bare, isFunction, ts } from "../typescript/syntax.ts";
import type { Subject } from "./findings.ts";

export type Declared = DataModel | Signature;

/** Where a part's code must be: in the file that its `code` names, or else within its page's `implemented_in`. */
export function areaOf({ areaOf: areaOfPage }: Subject, { code, origin }: Declared): PathMatcher | undefined {
  return code ? (path) => path === code.path : areaOfPage(origin.path)?.covers;
}

/** Whether a variable may hold a schema or a table, going by its syntax. */
function mayBeSchema({ form, node }: Candidate): boolean {
  const value = form === "value" && ts.isVariableDeclaration(node) && node.initializer && bare(node.initializer);
  return Boolean(value && !isFunction(value) && !ts.isLiteralExpression(value));
}

/** Lists what a model or a function may be in the code. Only the checker can then tell which of them it is. */
export class Candidates {
  readonly search: Search;
  readonly #subject: Subject;
  readonly #project: Project;
  readonly #imported = new Map<string, Set<string>>();

  constructor(subject: Subject) {
    this.#subject = subject;
    this.#project = Project.of(subject.checkout);
    this.search = new Search(this.#project);
  }

  of(part: Declared, covers: PathMatcher | undefined): Candidate[] {
    // What a test file keeps to itself is a stand-in, and what `build` wrote only repeats the intent.
    const isCode = (found: Candidate): boolean =>
      !this.isBuilt(found) &&
      (covers !== undefined ||
        !isTest(found.path) ||
        (part.is === "model" && found.node !== undefined && isExported(found.node)));
    const name = part.code?.name ?? part.name;
    if (part.is === "function") return this.#functions(name, covers, isCode);

    const exact = [...new Set(part.code ? [name] : [name, part.alias])].flatMap((each) => this.search.named(each, covers));
    const types = exact.filter((found) => isCode(found) && (found.form === "type" || found.form === "prisma"));
    if (types.length > 0) return types;
    const values = (part.code ? exact : this.#alike(nameKey(name), covers)).filter(
      (found) => isCode(found) && (found.form !== "value" || mayBeSchema(found)),
    );
    return values.length > 0 ? values : exact.filter((found) => found.form === "type" && this.#isAdopted(found));
  }

  /** In a scope with no repository, the built file is all the code there is. */
  isBuilt({ path }: Candidate): boolean {
    return !this.#subject.onlyFile && isBuilt(this.#subject.checkout.read(path) ?? "");
  }

  #functions(name: string, covers: PathMatcher | undefined, isCode: (found: Candidate) => boolean): Candidate[] {
    const [holder = "", method] = name.split(".");
    if (method) return this.search.methodOf(holder, method, covers).filter(isCode);
    const values = this.search.named(name, covers).filter((found) => found.form === "value" && isCode(found));
    if (values.some(({ node }) => node && isExported(node))) return values;
    const methods = this.search.methods(name, covers).filter(isCode);
    return methods.length > 0 ? methods : values;
  }

  /** The model User may be `UserEntity`, `userSchema`, `users` or `usersTable`. */
  #alike(key: string, covers: PathMatcher | undefined): Candidate[] {
    const stems = [key, `${key}s`, `${key}es`, key.replace(/y$/, "ies")];
    const values = [...new Set(stems)].flatMap((stem) => ["", "schema", "table", "model", "enum"].map((ending) => stem + ending));
    return [
      ...this.search
        .spelled([key, `i${key}`, `${key}entity`, `${key}model`, `${key}enum`], covers)
        .filter(({ form }) => form === "type"),
      ...this.search.spelled([...values, `z${key}`], covers).filter(({ form }) => form === "value" || form === "prisma"),
    ];
  }

  /** A built type is the code's own once the code imports it, or imports a model that holds it. */
  #isAdopted(found: Candidate): boolean {
    if (!this.isBuilt(found)) return false;
    const names = this.#imported.get(found.path) ?? this.#importedFrom(found.path);
    this.#imported.set(found.path, names);
    return names.has(found.name);
  }

  #importedFrom(built: string): Set<string> {
    const project = this.#project;
    const stem = posix.parse(built).name;
    const [file] = project.sources([built]);
    const passesOn = project
      .sources(project.paths.filter((path) => project.checkout.read(path)?.includes(stem)))
      .filter((source) => {
        const { stars, exports } = moduleOf(source);
        const named = [...exports.values()].flatMap((each) => (typeof each === "object" && "from" in each ? each.from : []));
        return [...stars, ...named].some((from) => project.imported(from) === file);
      });
    const { models } = this.#subject.intent;
    const users = project.paths.filter(
      (path) => !isTest(path) && models.some(({ name }) => project.checkout.read(path)?.includes(name)),
    );
    const names = new Set(
      project.sources(users).flatMap((source) =>
        [...moduleOf(source).imports].flatMap(([local, { name, from }]) => {
          const target = project.imported(from);
          if (!target || (target !== file && !passesOn.includes(target))) return [];
          return name === "*"
            ? models.map((model) => model.name).filter((each) => source.text.includes(`${local}.${each}`))
            : name;
        }),
      ),
    );
    const findModel = modelFinder(models);
    for (const name of names) {
      const model = findModel(name);
      for (const inner of model ? typesIn(model).flatMap(referencesIn) : []) names.add(findModel(inner.name)?.name ?? "");
    }
    return names;
  }
}
