import { rmSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLI, constraint } from "../support/home.ts";
import { checkIn, places, RULE, sharedProject } from "./support.ts";

const CODE = {
  "package.json": '{"name":"root","imports":{"#db/*":"./src/db/*.ts"}}',
  "tsconfig.json":
    '{ // No node_modules here.\n"extends": ["@tsconfig/node22", "./config/base"], "references": [{"path":"./tsconfig.app.json"}], }',
  "config/base.json": '{"compilerOptions":{"baseUrl":"../src","paths":{"@/*":["*"]}}}',
  "tsconfig.app.json": '{"compilerOptions":{"paths":{"~db":["./src/db/index.ts"]}}}',
  "src/db/index.ts": "",
  "src/db/client.ts": "",
  "src/dbx.ts": "",
  "src/ui/old.ts":
    'import "../db/client";\nparseFloat(1);\nconsole.log("a", 1);\nexport default function page() {\n  return 1;\n}\n',
  "src/ui/broken.ts": "let = = 1;\n",
  "packages/store/package.json":
    '{"name":"@shop/store","exports":{".":{"import":"./dist/index.js"},"./keys":"./dist/secret/keys.js"}}',
  "packages/store/src/index.ts": "",
  "packages/store/src/secret/keys.ts": "",
  "py/pyproject.toml": "",
  "py/src/app/__init__.py": "",
  "py/src/app/db/__init__.py": "",
  "py/src/app/db/models.py": "",
  "py/src/app/ui/__init__.py": "",
  "go/go.mod": "module example.com/shop\n",
  "go/internal/db/db.go": "package db\n",
  "go/internal/dbx/a.go": "package dbx\n",
  "migrations/1.sql": "create table a;\n",
  "CHANGELOG.md": "",
};

const project = await sharedProject(CODE);

/** The lines of a new file that a rule stops. */
async function stopped(fields, path, ...lines) {
  const { problems } = await project.attempt(fields, { [path]: `${lines.join("\n")}\n` });
  expect(problems.filter(({ message }) => !message.startsWith("The change adds"))).toEqual([]);
  return problems.map(({ line }) => line);
}

describe("forbid_code", () => {
  it.each([
    [
      "a.ts",
      "console.log($$$)",
      [3, 4],
      "// console.log(1)",
      'f("console.log(1)");',
      "console . log ( 1 );",
      "console",
      "  .log(1, 2);",
    ],
    ["a.tsx", "export default $X", [2], "export const a = <b>export default 1</b>;", "export default function f() {}"],
    ["a.jsx", "dangerouslySetInnerHTML={$X}", [1], '<a dangerouslySetInnerHTML={x} b="dangerouslySetInnerHTML" />;'],
    ["a.cjs", 'require("x")', [1], "const x = require('x');", "require('y');", "return;"],
    ["a.ts", "__dirname", [2, 3], "a({ __dirname: 1 }, b.__dirname);", "a(__dirname);", "a({ __dirname });"],
    ["a.ts", "fetch($$$)", [2], "interface A { fetch(a: string): void }", "fetch(a);"],
    ["a.ts", "useState($$$)", [1, 2], "useState<string>('a');", "useState<A, B>();", "useState < a;"],
    ["a.tsx", "style", [1], "<a style={b} />;", "a.style;"],
    ["a.ts", "a.b.c($$$)", [1, 3], "a /* x */ . // y", "b.c();", "a.b/**/.c();"],
    ["a.ts", "any", [2], "let many: string;", "let a: any;"],
    ["a.ts", "catch ($E) {}", [1], "try { a(); } catch (e) {}", "try { a(); } catch (e) { b(); }"],
    ["a.py", "print($$$)", [3], "# print(1)", '"""print(2)"""', 'print("é", end="")'],
    ["a.py", "print($$$)", [4], "class A:", "    @property", "# a", "    def f(self): print(1)"],
    ["a.py", "from $M import *", [1], "from a import *", "from a import b"],
    ["a.go", "fmt.Println($$$)", [3, 4], "package a // fmt.Println(1)", "func f() {", "\tfmt.Println(1)", "\tfmt.Println()", "}"],
    ["a.go", "os.Exit($X)", [2], "package a", "func f() { os.Exit(1) }"],
    ["a.rs", "$X.unwrap()", [2, 3], "fn f() { // a.unwrap()", "  let a = b.unwrap();", '  println!("{}", c.unwrap());', "}"],
    ["a.go", "os.Exit($X)", [2], "package a", "func f() { g(new(1 + 2), new([]int)); os.Exit(1) }"],
    ["a.rs", "$X.unwrap()", [1], "fn f() { g(&raw, async |a| a).unwrap(); }"],
    ["a.rs", "dbg!($$$)", [1], "fn f() { dbg!(1); }"],
    ["A.java", "System.out", [2], "class A { /* System.out */", '  void f() { System.out.println("a"); }', "}"],
    ["A.java", "catch (Exception $E) { $$$ }", [1], "class A { void f() { try { a(); } catch (Exception e) { b(); } } }"],
    ["a.rb", "puts($$$)", [], "puts(1"],
    ["a.py", "export default $X", [], "export = default = 1"],
  ])("in %s finds %s", async (path, pattern, expected, ...lines) => {
    expect(await stopped({ forbid_code: [pattern] }, path, ...lines)).toEqual(expected);
  });

  it("lets old code be laid out anew, and the body of an old match be edited", async () => {
    const text = "export default function page(a) {\n  return 2;\n}\nconsole.log(\n  'a',\n  2,\n)\n";
    const rule = { forbid_code: ["console.log($$$)", "export default $X"] };
    expect((await project.attempt(rule, { "src/ui/old.ts": text })).problems).toEqual([]);
    expect(places((await project.attempt(rule, { "src/ui/old.ts": "console.log(2);\n" })).problems)).toEqual(["src/ui/old.ts:1"]);
  });

  it("finds what an edit adds to a long file, also by taking a comment's mark away", async () => {
    const filler = Array.from({ length: 200 }, (_, index) => `export const value${index} = "é😀";\n`).join("");
    const { attempt } = await sharedProject({ "a.ts": `console.log(0)\n${filler}/*\nconsole.log(1) // */\n@a class B {}\n` });
    const edited = `${filler}console.log(0)\n\nconsole.log(1) // */\n@a class B {}\nconsole.log(0)\n`;
    expect(places((await attempt({ forbid_code: ["console.log($$$)"] }, { "a.ts": edited })).problems)).toEqual([
      "a.ts:203",
      "a.ts:205",
    ]);
  });

  it.each([
    ["new.ts", "let a = ;", "error"],
    ["src/ui/broken.ts", "let = = 1;\nlet b;", "warning"],
    ["src/ui/broken.ts", "let = = 1;\nprint(`", "error"],
    ["new.py", 'x = """\nprint(1)', "error"],
    ["new.go", "package a\nfunc f() { g(1", "error"],
    ["other.py", "def f(:\n  pass", "error"],
    ["Other.java", "class A { int a = ; }", "error"],
    ["other.rs", "fn f() { let = }", "error"],
    ["New.java", "class A { void f() { print(1) ", "error"],
    ["new.rs", "fn f( { print(1) }", "error"],
  ])("reports %s, which cannot be parsed (%#)", async (path, text, severity) => {
    const { problems } = await project.attempt({ forbid_code: ["print($$$)"] }, { [path]: text });
    expect(problems).toContainEqual(
      expect.objectContaining({ path, severity, message: expect.stringContaining("cannot be parsed") }),
    );
  });

  it("lets a file that cannot be parsed be moved, with a warning", async () => {
    const move = (repository) => repository.git("mv", "src/ui/broken.ts", "src/broken.ts");
    expect((await project.attempt({ forbid_code: ["print($$$)"] }, move)).problems).toMatchObject([{ severity: "warning" }]);
  });
});

describe("forbid_imports", () => {
  it("takes a file's name without its extension", async () => {
    expect(await stopped({ forbid_imports: ["src/db/client"] }, "src/a.ts", 'import "./db/client";', 'import "./db";')).toEqual([
      1,
    ]);
  });

  it.each([
    'import { a } from "../db/client.js";',
    'import type { A } from "../db";',
    'export * from "./../db/index";',
    'export { a } from "@/db/client";',
    'export {} from "db/client";',
    'const a = require("~db");',
    'await import("../db");',
    "await import(`#db/client`);",
    'import a = require("../db/not-written-yet");',
    'type A = import("@/db").A;',
    'import "@shop/store/keys";',
    'import "lodash/fp";',
    'import "@aws-sdk/client-s3/sub";',
    'import "node:fs/promises";',
    'import "child_process";',
  ])("stops %s", async (line) => {
    const entries = ["src/db/**", "packages/store/src/secret", "lodash", "@aws-sdk/*", "fs", "node:child_process"];
    const allowed = [
      'import "../dbx"; import "lodash-es"; import "@shop/store"; import "other/db/client";',
      '// import "lodash"',
    ];
    expect(await stopped({ globs: ["src/ui/**"], forbid_imports: entries }, "src/ui/a.ts", ...allowed, line)).toEqual([3]);
  });

  it.each([["py/src/app/db/**"], ["app.db"]])("follows Python's imports to %s", async (entry) => {
    const bad = [
      "import app.db.models as m",
      "from app import db",
      "from app.db.models import A, B",
      "from ..db import models",
      "from .. import db",
    ];
    const lines = [
      ...bad,
      'importlib.import_module("app.db")',
      "import requests.auth",
      "import app.ui, requests_mock",
      "from . import requests",
    ];
    expect(await stopped({ forbid_imports: [entry, "requests"] }, "py/src/app/ui/a.py", ...lines)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  it("follows Go's imports, and takes exceptions", async () => {
    const imports = [
      'd "example.com/shop/internal/db"',
      '"github.com/pkg/errors"',
      '"log"',
      '"log/slog"',
      '"example.com/shop/internal/dbx"',
    ];
    const rule = { forbid_imports: ["go/internal/db/**", "github.com/pkg/errors", "log", "!log/slog"] };
    expect(await stopped(rule, "go/ui/a.go", "package ui", "import (", ...imports, ")")).toEqual([3, 4, 5]);
  });

  it("follows the usual aliases where no config that is committed names them", async () => {
    const files = {
      "tsconfig.json": '{"extends": "./.generated/tsconfig.json"}',
      "src/lib/db.ts": "",
      "src/ui/a.ts": 'import "@/db";\nimport "~/db/client";\nimport "$lib/db";\nimport "@/dbx";',
    };
    const { problems } = await project.attempt({ forbid_imports: ["src/db", "src/lib"] }, files);
    expect(problems.map(({ line }) => line)).toEqual([1, 2, 3]);
  });

  it("does not pass what a broken tsconfig hides", async () => {
    const files = { "config/base.json": "{ paths", "src/ui/a.ts": 'import "@/db";' };
    expect(await project.attempt({ forbid_imports: ["src/db"] }, files)).toMatchObject({
      code: 1,
      text: expect.stringContaining("config/base.json is not valid JSON"),
    });
  });
});

describe("what a change adds", () => {
  const ALL = {
    globs: ["src/**", "!src/free/**"],
    forbid: ["parseFloat"],
    forbid_code: ["console.log($$$)"],
    forbid_imports: ["src/db/**"],
  };

  it("gives every place, and blames the new one of two equal lines", async () => {
    const five = await project.attempt(ALL, { "src/a.ts": "parseFloat(1);\n".repeat(5) });
    expect(places(five.problems)).toEqual([1, 2, 3, 4, 5].map((line) => `src/a.ts:${line}`));
    expect(five.problems[0]).toMatchObject({
      rule: RULE,
      message: expect.stringMatching(/rule\.md\)\. The rule is: The rule\. .*pi-brain waive/),
    });
    const twin = await project.attempt(ALL, { "src/ui/old.ts": `parseFloat(1);\n${CODE["src/ui/old.ts"]}` });
    expect(places(twin.problems)).toEqual(["src/ui/old.ts:1"]);
  });

  it("passes a moved file and a moved line, but not a copy", async () => {
    const old = CODE["src/ui/old.ts"];
    const move = (repository) => {
      repository.git("mv", "src/ui/old.ts", "src/new.ts");
      repository.write({ "src/new.ts": old.replace("../db", "./db") });
    };
    expect((await project.attempt(ALL, move)).problems).toEqual([]);
    expect((await project.attempt(ALL, { "src/ui/old.ts": "", "src/a.ts": "  parseFloat(1);" })).problems).toEqual([]);
    expect((await project.attempt(ALL, { "src/ui/copy.ts": old })).problems).toHaveLength(3);
    const fromUngoverned = await project.attempt({ ...ALL, globs: ["src/*.ts"] }, move);
    expect(fromUngoverned.problems).toHaveLength(3);
  });

  it.each([
    ["UTF-16", Buffer.from("\uFEFF\nparseFloat(1)", "utf16le")],
    ["UTF-16, big end first", Buffer.from("\uFEFF\nparseFloat(1)", "utf16le").swap16()],
    ["UTF-16 without a mark", Buffer.from("// é\nparseFloat(1)", "utf16le")],
    ["a NUL", "// \0\nparseFloat(1)"],
    ["a NUL and a Cyrillic code page", Buffer.from(`// \0${"\xe0".repeat(40)}\nparseFloat(1)`, "latin1")],
    ["CR alone", "// a\rparseFloat(1)\r"],
    ["Latin-1 with CRLF", Buffer.from("// é\r\nparseFloat(1)\r\n", "latin1")],
  ])("reads a file with %s", async (_name, bytes) => {
    const staged = (repository) => repository.write({ "src/a.ts": bytes }).git("add", "-A");
    expect(places((await project.attempt(ALL, staged, { staged: true })).problems)).toEqual(["src/a.ts:2"]);
  });

  it("takes an image, a link and the exported copy of the rules for no code", async () => {
    const change = (repository) => {
      repository.write({
        "src/a.png": Buffer.concat([
          Buffer.from(Array.from({ length: 999 }, (_, index) => (index * 37) % 256)),
          Buffer.from("parseFloat"),
        ]),
        "AGENTS.md": "<!-- pi-brain:rules -->\nNo parseFloat\n<!-- /pi-brain:rules -->\nparseFloat\n",
        ".cursor/rules/pi-brain-rule.mdc": "No parseFloat",
      });
      symlinkSync("../a b/parseFloat.ts", repository.path("src/link.ts"));
      repository.git("add", "-A");
    };
    expect(places((await project.attempt({ ...ALL, globs: [] }, change, { staged: true })).problems)).toEqual(["AGENTS.md:4"]);
  });

  it("judges a new file in the middle of a merge, and not the other side's", async () => {
    const { repository, attempt } = await sharedProject();
    repository.git("switch", "-qc", "other");
    repository.write({ "src/theirs.ts": "parseFloat(1)" }).commit().git("switch", "-q", "main");
    repository.git("merge", "--no-ff", "--no-commit", "other");
    expect(places((await attempt(ALL, { "src/new.ts": "parseFloat(2)" })).problems)).toEqual(["src/new.ts:1"]);
  });

  it("warns for `should`, and is silent for `may`", async () => {
    const files = { "src/a.ts": "parseFloat(1)" };
    expect(await project.attempt({ ...ALL, severity: "should" }, files)).toMatchObject({
      code: 0,
      problems: [{ severity: "warning" }],
    });
    expect((await project.attempt({ ...ALL, severity: "may" }, files)).problems).toEqual([]);
  });

  it("lists all that is there by rule, also for a draft", async () => {
    const { text, code, problems } = await project.attempt(ALL, {}, { all: true });
    expect([code, places(problems)]).toEqual([
      1,
      ["src/ui/broken.ts:1", "src/ui/old.ts:1", "src/ui/old.ts:2", "src/ui/old.ts:3"],
    ]);
    expect(text).toMatch(/^"The rule" .*: 4 places\. The rule is.*\n {2}src\/ui\/broken/);
    project.home.write({
      [RULE]: project.home
        .read(RULE)
        .replace("active", "draft")
        .replace(/approved:.*?(?=---)/s, ""),
    });
    expect((await checkIn(project.repository, { all: true })).problems).toEqual([]);
    expect((await checkIn(project.repository, { all: true, drafts: true })).problems).toHaveLength(4);
  });
});

it("loads a parser only for a rule that needs it", async () => {
  const { home, repository } = await sharedProject();
  const report = "process.on('exit',()=>console.log(process.report.getReport().sharedObjects.join()))";
  const loaded = (fields, ...args) => {
    home.write({ [RULE]: constraint("The rule", fields) });
    const { out } = repository.run(process.execPath, ["--import", `data:text/javascript,${report}`, CLI, ...args]);
    return ["ast-grep", "oxc-parser"].filter((name) => out.includes(name));
  };
  repository.write({ "a.ts": "print(1)" });
  expect(loaded({ forbid: ["print"] }, "check")).toEqual([]);
  expect(loaded({ forbid_code: ["print($X)"] }, "ask", "rule")).toEqual([]);
  expect(loaded({ forbid_code: ["print($X)"], globs: ["lib"] }, "check")).toEqual([]);
  expect(loaded({ forbid_code: ["print($X)"] }, "check")).toEqual(["ast-grep", "oxc-parser"]);
});

describe("frozen and changes_with", () => {
  const FROZEN = { globs: ["**/migrations/"], frozen: true };
  const LOGGED = { globs: ["src/**"], changes_with: ["CHANGELOG.md"] };

  it("lets a frozen folder grow, and nothing in it change", async () => {
    expect((await project.attempt(FROZEN, { "migrations/2.sql": "" }, { strict: true })).problems).toEqual([]);
    const changes = [
      { "migrations/1.sql": "" },
      (code) => rmSync(code.path("migrations/1.sql")),
      (code) => code.git("mv", "migrations/1.sql", "migrations/2.sql"),
    ];
    for (const change of changes)
      expect(places((await project.attempt(FROZEN, change)).problems)).toEqual(["migrations/1.sql:1"]);
  });

  it("warns of a missing companion once, and fails with --strict", async () => {
    const files = { "src/a.ts": "", "src/b.ts": "" };
    expect(await project.attempt(LOGGED, files)).toMatchObject({
      code: 0,
      problems: [{ message: expect.stringContaining("CHANGELOG.md") }],
    });
    expect((await project.attempt(LOGGED, files, { strict: true })).code).toBe(1);
    expect((await project.attempt(LOGGED, { ...files, "CHANGELOG.md": "New" }, { strict: true })).problems).toEqual([]);
    const deletion = (code) => rmSync(code.write(files).path("CHANGELOG.md"));
    expect((await project.attempt(LOGGED, deletion, { strict: true })).code).toBe(1);
  });

  it("judges a branch as a whole", async () => {
    const { repository, attempt } = project;
    repository.git("switch", "-qc", "work");
    repository.write({ "migrations/2.sql": "a", "src/a.ts": "" }).commit();
    repository.write({ "migrations/2.sql": "b" }).commit();
    expect((await attempt(FROZEN, {}, { base: "main" })).problems).toEqual([]);
    expect((await attempt(FROZEN, { "migrations/2.sql": "c" })).code).toBe(1);
    expect((await attempt(LOGGED, {}, { base: "main" })).code).toBe(1);
    repository.write({ "CHANGELOG.md": "New" }).commit();
    expect((await attempt(LOGGED, {}, { base: "main" })).problems).toEqual([]);
    expect((await attempt(LOGGED, { "src/b.ts": "" }, { strict: true })).problems).toEqual([]);
    repository.git("switch", "-q", "main");
  });
});
