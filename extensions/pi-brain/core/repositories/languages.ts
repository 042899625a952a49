import { byCodePoint } from "../text.ts";

export interface Language {
  name: string;
  files: number;
}

const EXTENSIONS: Readonly<Record<string, string>> = {
  TypeScript: "ts tsx mts cts",
  JavaScript: "js jsx mjs cjs",
  Python: "py pyi ipynb",
  Go: "go",
  Rust: "rs",
  Java: "java",
  Kotlin: "kt kts",
  Scala: "scala",
  Groovy: "groovy",
  Clojure: "clj cljs cljc",
  C: "c h",
  "C++": "cc cpp cxx hh hpp hxx",
  "C#": "cs",
  "F#": "fs",
  "Objective-C": "m mm",
  Swift: "swift",
  Dart: "dart",
  Ruby: "rb",
  PHP: "php",
  Perl: "pl pm",
  Lua: "lua",
  R: "r",
  Julia: "jl",
  Elixir: "ex exs",
  Erlang: "erl",
  Haskell: "hs",
  OCaml: "ml mli",
  Zig: "zig",
  Solidity: "sol",
  Nix: "nix",
  Shell: "sh bash zsh",
  PowerShell: "ps1",
  SQL: "sql",
  Terraform: "tf",
  Protobuf: "proto",
  GraphQL: "graphql gql",
  Vue: "vue",
  Svelte: "svelte",
  Astro: "astro",
  HTML: "html htm",
  CSS: "css scss sass less",
  Markdown: "md mdx",
};

const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, extensions]) => extensions.split(" ").map((extension) => [extension, name])),
);

export function languageOf(path: string): string | undefined {
  const dot = path.lastIndexOf(".");
  return dot === -1 ? undefined : LANGUAGES.get(path.slice(dot + 1).toLowerCase());
}

/** The languages of some files, the commonest first. */
export function languagesOf(paths: readonly string[]): Language[] {
  return [...Map.groupBy(paths, languageOf)]
    .flatMap(([name, { length }]) => (name ? [{ name, files: length }] : []))
    .sort((a, b) => b.files - a.files || byCodePoint(a.name, b.name));
}
