import type * as AstGrep from "@ast-grep/napi";
import { onDemand } from "../on-demand.ts";

export interface Language {
  /** As ast-grep knows it. */
  name: string;
  family: "javascript" | "python" | "go" | "rust" | "java";
  extensions: readonly string[];
  /** Code in which a fragment can stand, at `%`: a pattern or an example is seldom a whole file. */
  contexts: readonly string[];
  /** Respells valid code that the grammar refuses, and leaves everything else where it is. */
  respell?(text: string): string;
}

const SCRIPT = ["%", "({%})", "(class {%})", "try {} %", "0 as %", "(class {% f() {}})"];

export const LANGUAGES: readonly Language[] = [
  { name: "TypeScript", family: "javascript", extensions: ["ts", "mts", "cts"], contexts: SCRIPT },
  // TSX reads all of JavaScript, and most of Flow.
  { name: "Tsx", family: "javascript", extensions: ["tsx", "js", "jsx", "mjs", "cjs"], contexts: [...SCRIPT, "<a % />"] },
  {
    name: "python",
    family: "python",
    extensions: ["py", "pyi"],
    contexts: ["%", "try: 0\n%", "%\ndef f(): 0", "f(%)"],
    // A comment may be indented less than the code around it.
    respell: (text) => text.replace(/^[ \t]*#.*/gm, (line) => " ".repeat(line.length)),
  },
  {
    name: "go",
    family: "go",
    extensions: ["go"],
    contexts: ["%\n", "func() {\n%\n}\n", "[]%{}\n"],
    // `new` may take an expression, and the last line needs no end.
    respell: (text) => `${text.replace(/\bnew(?=\((?![*\s]*(?:\[|<-|(?:map|chan|func|struct|interface)\b)))/g, "ne_")}\n`,
  },
  {
    name: "rust",
    family: "rust",
    extensions: ["rs"],
    contexts: ["%", "{%}", "0 as %;"],
    // A variable named `raw`, async closures, and `safe` items of an extern block.
    respell: (text) =>
      text
        .replace(/&raw\b(?!\s+(?:const|mut)\b)/g, "&ra_")
        .replace(/\basync(?= (?:move )?\|)|\bsafe(?= (?:fn|static) )|\bunsafe(?= extern "\w+" \{)/g, (word) =>
          " ".repeat(word.length),
        ),
  },
  {
    name: "java",
    family: "java",
    extensions: ["java"],
    contexts: ["%", "%;", "return %;", "class A {%}", "try {} %", "% class A {}", "% a;"],
  },
];

const BY_EXTENSION = new Map(LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])));

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}

const astGrep = onDemand<typeof AstGrep>("@ast-grep/napi");
let hasGrammars = false;

export function parseTree({ name, family }: Language, text: string): AstGrep.SgNode {
  if (family !== "javascript" && !hasGrammars) {
    // ast-grep takes only the first registration of a process, so all go in together.
    const others = LANGUAGES.filter((language) => language.family !== "javascript").map((language) => language.name);
    astGrep().registerDynamicLanguage(
      Object.fromEntries(others.map((other) => [other, onDemand<Grammar>(`@ast-grep/lang-${other}`)()])),
    );
    hasGrammars = true;
  }
  return astGrep().parse(name, text).root();
}

type Grammar = Parameters<typeof AstGrep.registerDynamicLanguage>[0][string];

/** Where the parser met something that it did not expect, or had to make up a token that is missing. */
export function errorsIn(tree: AstGrep.SgNode): AstGrep.SgNode[] {
  const suspects = tree.findAll({ rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } });
  // An empty file, block or string is no error.
  return suspects.filter(
    (node) => node.is("ERROR") || !/module|program|source_file|block|content|fragment/.test(String(node.kind())),
  );
}
