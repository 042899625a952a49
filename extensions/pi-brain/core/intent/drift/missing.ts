import { escapeRegExp } from "../../text.ts";
import { isBuilt, isCode, isCompiled, isTest } from "../checkout.ts";
import { nameKey } from "../names.ts";
import { type DataModel, formatPlace, type Origin, typesIn } from "../parts.ts";
import { fileFor } from "../patch/placement.ts";
import { append } from "../patch/splices.ts";
import { unwrap } from "../shape.ts";
import { parse, syntaxFault } from "../typescript/compiler.ts";
import { dataShape } from "../typescript/declared.ts";
import { IntentTypes } from "../typescript/intent-types.ts";
import { declarationsOfFile, isExported } from "../typescript/module.ts";
import { descendantsOf, nameOf, ts } from "../typescript/syntax.ts";
import { areaOf, type Declared } from "./candidates.ts";
import type { Finder } from "./finder.ts";
import type { Findings, Fix } from "./findings.ts";

const OTHER_LANGUAGE = /\.(?:py|go|rs|java|kt|cs|rb|php|swift|graphql|gql|proto|vue|svelte)$/;

/** A file that has the name in a form that gives no declaration to compare. */
function unreadableHome(
  { subject: { checkout }, project }: Finder,
  part: Declared,
  covers: (path: string) => boolean,
): string | undefined {
  const name = (part.code?.name ?? part.name).replace(/\..*/, "").replaceAll("$", "\\$");
  const inList = `\\{[^{}]{0,5000}\\b${name}\\s*(?:[,:][^{}]{0,5000})?\\}`;
  const inCode = new RegExp(
    `\\bexport (?:type )?${inList}\\s*from ["'][^.]|\\bmodule\\.exports = ${inList}|\\bexports\\.${name} =`,
  );
  const elsewhere = new RegExp(`\\b(?:class|struct|type|record|interface|message|enum|def|func|fn|fun|function) +${name}\\b`);
  return (
    project.pathsMatching(inCode).find((path) => covers(path) && !isTest(path)) ??
    checkout.paths.find(
      (path) =>
        OTHER_LANGUAGE.test(path) &&
        !isCode(path) &&
        !isCompiled(path) &&
        covers(path) &&
        elsewhere.test(checkout.skim(path) ?? ""),
    )
  );
}

/** A file that gives a table or a collection the model's name, as `pgTable("users", …)` and `model("User", …)` do. */
function storeOf({ project }: Finder, { name }: Declared, covers: (path: string) => boolean): string | undefined {
  const stem = [...nameKey(name)].map(escapeRegExp).join("[_-]?").replace(/y$/, "(?:y|ie)");
  const naming = new RegExp(`(?:table|model|define|entity)(?:<[^()]{0,200}>)?\\(\\s*["'\`]${stem}(?:e?s)?["'\`]`, "i");
  return project.pathsMatching(naming).find((path) => covers(path) && !isTest(path));
}

/** A member of the function's name that the search cannot reach: a wrapped method, or one of an object that a factory returns. */
function memberOf({ project }: Finder, { name }: Declared, covers: (path: string) => boolean): Origin | undefined {
  const paths = project.pathsMatching(new RegExp(`\\b${escapeRegExp(name)}\\b`)).filter((path) => covers(path) && !isTest(path));
  const member = project
    .sources(paths)
    .flatMap((source) => descendantsOf(source))
    .find((node) => (ts.isClassElement(node) || ts.isObjectLiteralElement(node)) && nameOf(node) === name);
  return member && project.placeOf(member);
}

/** Reports a model or a function that nothing declares. One that may be there unseen is unchecked, and not missing. */
export function reportMissing(finder: Finder, part: Declared, findings: Findings): void {
  const { subject, project, candidates } = finder;
  const notes = findings.about(part);
  const area = areaOf(subject, part);
  const covers = area ?? (() => true);
  const what = part.is === "model" ? "type" : "function";
  const key = part.code ? "`code`" : "`implemented_in`";
  const name = (part.code?.name ?? part.name).replace(/\..*/, "");
  const namers = (project.names.get(name) ?? []).filter(covers);

  for (const [index, source] of project.sources(namers).entries()) {
    const [path = "", fault] = [namers[index], syntaxFault(source)];
    if (fault) return void notes.unchecked(null, `${path} does not parse (${fault})`, { path, line: 1 });
  }
  const elsewhere = area && candidates.of(part, undefined).find(({ node }) => !node || isExported(node));
  if (elsewhere) {
    const message = `no such ${what} under ${key}, though there is one at ${formatPlace(elsewhere)}`;
    return void notes.drift("missing_in_code", null, message, `move it, or name its file in ${key}`);
  }
  const home = unreadableHome(finder, part, covers);
  if (home)
    return void notes.unchecked(null, "it is here, with no TypeScript declaration in the repository", { path: home, line: 1 });

  const store = part.is === "model" && !part.code && storeOf(finder, part, covers);
  if (store)
    return void notes.unchecked(null, "a table or a collection here has its name. Name its declaration under `code`", {
      path: store,
      line: 1,
    });

  const member = part.is === "function" && memberOf(finder, part, covers);
  if (member) return void notes.unchecked(null, "a class or an object here has it, in a form that cannot be compared", member);

  const built = !subject.onlyFile && namers.find((path) => isBuilt(subject.checkout.read(path) ?? ""));
  const remark = built
    ? `. The built ${built} ${part.is === "model" ? "has it, and no code imports it from there" : "only declares it"}`
    : "";
  const fix = built && part.is === "model" ? `import it from ${built}, or write it` : add(finder, part);
  notes.drift("missing_in_code", null, `the code has no such ${what}${area ? ` under ${key}` : ""}${remark}`, fix);
}

/** A declaration that no block claims, and that has most of a model's fields. A copy beside it would pass, with nothing using it. */
function lookalikeIn(finder: Finder, model: DataModel, path: string): string | undefined {
  const { program, subject, comparer } = finder;
  const claimed = new Set(subject.intent.models.flatMap((each) => finder.declarationsOf(each).map(({ node }) => node)));
  const declarations = program.sources([path]).flatMap(declarationsOfFile);
  return declarations.find(({ node }) => {
    const shape = claimed.has(node) ? undefined : dataShape(program, node);
    const have = shape && unwrap(shape);
    if (!have || model.values)
      return have && comparer.types(unwrap(new IntentTypes(subject.intent).shapeOf(model.name)), have) === true;
    const names = have.is === "object" ? [...have.members.keys()] : [];
    const shared = model.fields.filter(({ name }) => names.includes(name));
    return shared.length > Math.max(model.fields.length, names.length) / 2;
  })?.name;
}

function add(finder: Finder, part: Declared): Fix | string {
  const { writer, project, subject } = finder;
  if (part.name.includes(".")) return "a method is written with its class";
  const path = fileFor(finder, part);
  if (!path) return "nothing says where it belongs. Name its file under `implemented_in`";
  const source = project.source(project.fileOf(path)) ?? parse(project.fileOf(path), "");
  const renamed = part.is === "model" && !subject.onlyFile && lookalikeIn(finder, part, path);
  if (renamed) return `${path} has ${renamed}, which may be it under another name. If so, rename it or name it under \`code\``;
  const code = part.is === "model" ? writer.model(part) : writer.function(part, subject.onlyFile ? "declared" : "stub");
  return finder.fix(source, append(source.text, code), typesIn(part));
}
