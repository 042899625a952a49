import type { SgNode } from "@ast-grep/napi";
import type * as Oxc from "oxc-parser";
import { lineFinder } from "../text.ts";
import { oxc, type Source } from "./source.ts";

export interface Import {
  line: number;
  /** As it is written: `../db/client`, `app.db`, `net/http`. */
  specifier: string;
  /** In Python's `from app import db`, the `db`, which may be a module itself. */
  member?: string;
}

const known = new WeakMap<Source, Import[]>();

/** What a JavaScript, TypeScript, Python or Go file imports, by any means, where the name is written out. */
export function importsOf(source: Source): Import[] {
  const imports = known.get(source) ?? read(source);
  known.set(source, imports);
  return imports;
}

function read(source: Source): Import[] {
  const { language } = source;
  if (language?.family === "javascript") return scriptImports(source);
  if (language?.family === "python") return pythonImports(source.tree(language));
  if (language?.family !== "go") return [];
  const specs = source.tree(language).findAll({ rule: { kind: "import_spec" } });
  return specs.map((spec) => ({ line: lineOf(spec), specifier: spec.field("path")?.text().slice(1, -1) ?? "" }));
}

const lineOf = (node: SgNode): number => node.range().start.line + 1;

function scriptImports({ script, text }: Source): Import[] {
  const byOffset = new Map<number, string>();
  const { staticImports, staticExports } = script.module;
  for (const { start, moduleRequest } of staticImports) byOffset.set(start, moduleRequest.value);
  for (const { start, entries } of staticExports) {
    for (const { moduleRequest } of entries) if (moduleRequest) byOffset.set(start, moduleRequest.value);
  }
  const add = (start: number, node: Oxc.Node | null | undefined): void => {
    const isPlainTemplate = node?.type === "TemplateLiteral" && node.expressions.length === 0;
    const value = isPlainTemplate ? node.quasis[0]?.value.cooked : node?.type === "Literal" && node.value;
    if (typeof value === "string") byOffset.set(start, value);
  };
  const literals = script.module.dynamicImports.flatMap(({ start, moduleRequest }) => {
    const specifier = /^["']([^"'\\]*)["']$/.exec(text.slice(moduleRequest.start, moduleRequest.end))?.[1];
    return specifier === undefined ? [] : [[start, specifier] as const];
  });
  for (const [start, specifier] of literals) byOffset.set(start, specifier);
  // Those lists come with the parse. Any other form needs the whole tree, which most files can do without.
  const forms = text.match(/\b(?:require|import)\s*(?:\(|\/[/*])|\bexport\s*(?:type\s*)?\{\s*\}\s*from/g) ?? [];
  if (forms.length > literals.length) {
    new (oxc().Visitor)({
      ImportExpression: (node) => add(node.start, node.source),
      TSImportType: (node) => add(node.start, node.source),
      TSExternalModuleReference: (node) => add(node.start, node.expression),
      ExportNamedDeclaration: (node) => add(node.start, node.source),
      CallExpression(node) {
        if (node.callee.type === "Identifier" && node.callee.name === "require") add(node.start, node.arguments[0]);
      },
    }).visit(script.program);
  }
  const lineAt = lineFinder(text);
  return [...byOffset].sort(([a], [b]) => a - b).map(([offset, specifier]) => ({ line: lineAt(offset), specifier }));
}

const PYTHON_IMPORT = {
  any: [
    { kind: "import_statement" },
    { kind: "import_from_statement" },
    { kind: "call", has: { field: "function", regex: "^(importlib\\.)?(import_module|__import__)$" } },
  ],
};

function pythonImports(tree: SgNode): Import[] {
  const nameOf = (node: SgNode): string => (node.field("name") ?? node).text().replace(/[\s\\]/g, "");
  return tree.findAll({ rule: PYTHON_IMPORT }).flatMap((node): Import[] => {
    const line = lineOf(node);
    if (node.is("call")) {
      const specifier = /^\(\s*["']([\w.]+)["']\s*[,)]/.exec(node.field("arguments")?.text() ?? "")?.[1];
      return specifier ? [{ line, specifier }] : [];
    }
    const names = node.fieldChildren("name").map(nameOf);
    const from = node.field("module_name");
    if (!from) return names.map((specifier) => ({ line, specifier }));
    return (names.length > 0 ? names : ["*"]).map((member) => ({ line, specifier: nameOf(from), member }));
  });
}
