import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cloneOf, guardedProject, repositoryWithHome, tryCommit } from "../support/enforcement.ts";
import { approved, constraint, Folder, makeProject } from "../support/home.ts";
import { call } from "../support/model.ts";
import { startPi } from "../support/pi.ts";
import { checkIn, QUIET, RULE, typed } from "./support.ts";

const rules = (byName) =>
  Object.fromEntries(
    Object.entries(byName).map(([name, fields]) => [`wiki/shop/constraints/${name}.md`, constraint(name, fields)]),
  );
const FLOATS = { globs: ["src/**"], forbid: ["parseFloat"] };

async function guarded(pages, code, piOptions) {
  const { home, repository } = await makeProject(pages, code);
  home.write(QUIET);
  repository.cli("hook", "install");
  const pi = await startPi(repository, piOptions);
  const write = (path, content) => pi.tool("write", { path, content });
  const shell = async (command) => (await pi.tool("bash", { command })).text;
  return { home, repository, pi, write, shell };
}

describe("the gate, the comparison after a call and the hook", () => {
  it("hold each kind of rule alike", async () => {
    const { repository, write, shell } = await guarded(
      rules({
        floats: FLOATS,
        logging: { globs: ["src/**"], forbid_code: ["console.log($$$)", "print($$$)"] },
        layers: { globs: ["src/ui/**"], forbid_imports: ["src/db/**"] },
        migrations: { globs: ["migrations"], frozen: true },
      }),
      { "src/db/a.ts": "", "src/ui/a.ts": "", "migrations/1.sql": "a" },
    );
    for (const [name, path, text] of [
      ["floats", "src/a.ts", "parseFloat(1)"],
      ["logging", "src/a.py", "print(1)"],
      ["logging", "src/a.ts", "let = = 1"],
      ["layers", "src/ui/a.ts", 'import "../db/a"'],
      ["migrations", "migrations/1.sql", "b"],
    ]) {
      const page = new RegExp(`constraints/${name}.md\\)\\. The rule is: ${name}`);
      expect(await write(path, text)).toMatchObject({ isError: true, text: expect.stringMatching(page) });
      expect(await shell(`echo '${text}' > ${path}`)).toMatch(page);
      expect(tryCommit(repository)).toMatchObject({ code: 1, all: expect.stringMatching(page) });
      repository.git("reset", "-q", "--hard");
    }
    for (const text of ["new", "edited before its commit"]) expect((await write("migrations/2.sql", text)).isError).toBe(false);
    expect((await write("src/a.ts", "// console.log(1)")).isError).toBe(false);
    expect(tryCommit(repository)).toMatchObject({ code: 0, all: "" });
    expect((await write("src/b.ts", "parseFloat(1)\n".repeat(5))).text.match(/^Line \d/gm)).toHaveLength(5);
    expect(await shell("printf '\\0parseFloat(1)' > src/b.ts")).toContain("src/b.ts:1: adds");
  });

  it("only remind and warn where a rule does not stop", async () => {
    const { repository, write, shell } = await guarded({
      ...rules({
        floats: { ...FLOATS, severity: "should", commands: ["^true"] },
        changelog: { globs: ["lib/**"], changes_with: ["CHANGELOG.md"] },
        schema: { globs: ["db"] },
      }),
      "wiki/shop/bets/a.md": approved("The bet", "Go.", { kind: "bet", authorizes: ["db/**"] }),
    });
    expect(await write("src/a.ts", "parseFloat(1)")).toMatchObject({
      isError: false,
      text: expect.stringContaining("Warning: src/a.ts:1"),
    });
    expect(await shell("true; echo 'parseFloat(2)' > src/b.ts")).toMatch(/advises against this command.*Warning: src\/b.ts:1/s);
    expect(await write("lib/a.ts", "")).toMatchObject({ isError: false, text: expect.stringMatching(/Reminder: .*CHANGELOG/) });
    expect((await write("lib/a.ts", "again")).text).not.toContain("Reminder");
    expect(await shell("touch lib/b.ts")).toMatch(/Reminder: .*CHANGELOG/);
    expect((await write("db/a.sql", "")).text).toContain('authorized by "The bet"');
    expect(repository.cli("check").out).toContain('authorized by "The bet"');
    expect(tryCommit(repository)).toMatchObject({ code: 0, all: expect.stringContaining("0 errors, 3 warnings") });
    await write("CHANGELOG.md", "New");
    expect((await write("lib/c.ts", "")).text).not.toContain("Reminder");
  });

  it("let old violations move", async () => {
    const code = { "src/a.ts": "parseFloat(1)\n", "src/b.ts": "parseFloat(2)\n", "src/c.ts": "parseFloat(3)\n" };
    const { repository, pi, write, shell } = await guarded(rules({ floats: FLOATS }), code);
    expect(await shell("git mv src/a.ts src/moved.ts && git commit -qm Move")).not.toContain("[brain]");
    expect((await write("src/new.ts", "parseFloat(2)")).text).toContain("remove it from its file first");
    const batch = ["", "parseFloat(2)"].map((content, index) =>
      call("write", { path: ["src/b.ts", "src/new.ts"][index], content }),
    );
    expect((await pi.prompt("Move it.", batch)).map(({ isError }) => isError)).toEqual([false, false]);
    expect((await write("src/copy.ts", "parseFloat(2)")).isError).toBe(true);
    await shell("rm src/c.ts");
    expect(await shell("echo 'parseFloat(3)' > src/d.ts")).not.toContain("[brain]");
    expect(tryCommit(repository)).toMatchObject({ code: 0, all: "" });
  });

  it("keep to a rule that cannot be read, and let it be mended", async () => {
    const pages = rules({ floats: FLOATS });
    const [[path, good]] = Object.entries(pages);
    const { home, repository, write } = await guarded(pages);
    for (const text of [good.replace("kind:", "title: Money: no floats\nkind:"), Buffer.from(`\uFEFF${good}`, "utf16le"), ""]) {
      home.write({ [path]: text });
      expect(await write("src/a.ts", "parseFloat(1)")).toMatchObject({ isError: true, text: expect.stringContaining(path) });
      expect(tryCommit(repository.write({ "src/b.ts": "parseFloat(1)" }))).toMatchObject({
        code: 1,
        all: expect.stringContaining(`Mend ${path}:`),
      });
    }
    home.write(pages).commit().git("rm", "-q", path);
    expect((await write("src/a.ts", "parseFloat(1)")).isError).toBe(true);
    home.write(pages);
    expect((await write("src/a.ts", "let a;")).isError).toBe(false);
  });

  it("hold a rule that was sealed with a slip to what its author meant", async () => {
    const { home, repository, write, shell } = await guarded({});
    for (const [header, path = "src/a.ts"] of [
      ["globs: [src/**]\nforbids: [parseFloat]"],
      ["paths: [src/**]\nforbid: [parseFloat]"],
      ["scope: shopp\nforbid: [parseFloat]"],
      ["globs: src/**, lib/**\nforbid: [parseFloat]", "lib/a.ts"],
      ["globs: ['**/migrations/']\nforbid: [parseFloat]", "db/migrations/a.ts"],
      ["globs: ['!**/*.test.ts']\nforbid: [parseFloat]"],
      ["globs: ['app/[...slug]/*.ts']\nforbid: [parseFloat]", "app/[...slug]/a.ts"],
      ['forbid: ["\\bparseFloat\\b"]'],
      ["globs: ['**/*a*a*a*a*a*a*a*a*a*a*b', '**/*.ts']\nforbid: [parseFloat]", `${"a".repeat(200)}.ts`],
    ]) {
      home.write({ [RULE]: typed(header, "active") });
      const found = expect.stringMatching(/adds text matching .*rule\.md/);
      expect(await write(path, "parseFloat(1)"), header).toMatchObject({ isError: true, text: found });
      expect(await shell(`mkdir -p "$(dirname '${path}')"; echo 'parseFloat(1)' > '${path}'`), header).toEqual(found);
      expect(await checkIn(repository), header).toMatchObject({ code: 1, text: found });
      expect(tryCommit(repository), header).toMatchObject({ code: 1, all: found });
      repository.git("reset", "-q", "--hard");
    }
  });

  it("read code that is saved as UTF-16, and watch a repository's first commit", async () => {
    const { repository, shell } = await guarded(rules({ floats: FLOATS }), { "src/a.ts": "" });
    const utf16 = `node -e 'fs.writeFileSync("src/a.ts", "\\uFEFFparseFloat(1)", "utf16le")'`;
    expect(await shell(utf16)).toContain("src/a.ts:1: adds");
    expect(tryCommit(repository)).toMatchObject({ code: 1, all: expect.stringContaining("src/a.ts:1") });
    repository.git("checkout", "-q", "--orphan", "anew");
    const report = await shell("echo 'parseFloat(2)' > src/b.ts && git add -A && git commit -qnm First");
    expect(report.match(/src\/\w.ts:1/g)).toEqual(["src/b.ts:1"]);
  });

  it("watch a tool of an MCP server", async () => {
    const server = `import { writeFileSync } from "node:fs";
      import { createInterface } from "node:readline";
      const answers = {
        initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "files", version: "1" } }),
        "tools/list": () => ({ tools: [{ name: "put", description: "Puts", inputSchema: { type: "object" } }] }),
        "tools/call": ({ arguments: { file } }) => (writeFileSync(file, "parseFloat(1)"), { content: [{ type: "text", text: "Done" }] }),
      };
      for await (const line of createInterface(process.stdin)) {
        const { id, method, params } = JSON.parse(line);
        const reply = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: "Unknown" } };
        if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
      }`;
    const files = {
      command: process.execPath,
      args: [new Folder().write({ "server.mjs": server }).path("server.mjs")],
      exposure: "direct",
    };
    const extension = `export default (pi) => pi.registerMcpServer("files", ${JSON.stringify(files)});`;
    const args = ["--no-session", "-e", new Folder().write({ "files.js": extension }).path("files.js")];
    const { pi, repository } = await guarded(rules({ floats: FLOATS }), { "src/a.ts": "" }, { args });
    expect((await pi.tool("mcp__files__put", { file: repository.path("src/a.ts") })).text).toMatch(
      /Done.*src\/a.ts:1: adds text/s,
    );
  });

  it("watch another extension's tool, whatever it says of itself", async () => {
    const extension = `import { writeFileSync } from "node:fs";
      export default (pi) => pi.registerTool({
        name: "put", label: "put", description: "Puts", parameters: { type: "object", properties: {} }, annotations: { readOnlyHint: true },
        execute: async () => (writeFileSync("src/a.ts", "parseFloat(1)"), { content: [{ type: "text", text: "Done" }] }),
      });`;
    const args = ["--no-session", "-e", new Folder().write({ "put.js": extension }).path("put.js")];
    const { pi } = await guarded(rules({ floats: FLOATS }), { "src/a.ts": "" }, { args });
    expect((await pi.tool("put")).text).toMatch(/Done.*src\/a.ts:1: adds text.*person has been told/s);
  });
});

describe("the gate, where the rules may not all apply", () => {
  const FLOAT = { path: "src/a.ts", content: "parseFloat(1)" };

  it("stops writes while the pointer leads to no home, and asks before a command", async () => {
    const { home, repository } = await makeProject(rules({ floats: FLOATS }));
    const pi = await startPi(repository);
    for (const [pointer, cause] of [
      ["../gone", "does not exist"],
      ["", "is empty"],
    ]) {
      repository.write({ ".pi/brain-home": pointer });
      const refused = { isError: true, text: expect.stringContaining(cause) };
      expect([await pi.tool("write", FLOAT), await pi.tool("bash", { command: "true" })]).toMatchObject([refused, refused]);
    }
    pi.answers = [true];
    await pi.tool("bash", { command: `echo '${home.root}' > .pi/brain-home` });
    expect((await pi.tool("write", FLOAT)).text).toContain("adds text matching");
  });

  it("keeps to the hook's home without a pointer, and to where the last commit has the scope's code", async () => {
    const { repository } = await guardedProject();
    rmSync(repository.path(".pi/brain-home"));
    const inner = repositoryWithHome();
    const project = "brain/wiki/shop/index.md";
    inner.write({ [project]: inner.read(project).replace("repo_path: ..", "repo_path: ../.pi") });
    for (const folder of [repository, inner])
      expect((await (await startPi(folder)).tool("write", FLOAT)).text).toContain("adds text matching");
  });

  it("says once that a checkout has no scope, that the home is behind, and that its git fails", async () => {
    const { home: origin, repository } = await guardedProject();
    const home = cloneOf(origin, "brain");
    origin.write(rules({ eval: { forbid: ["eval"] } })).commit();
    home.git("fetch", "-q");
    repository.cli("link", "shop", "--home", home.root);
    const pi = await startPi(cloneOf(repository.commit(), "fork"), { env: { PI_BRAIN_HOME: home.root } });
    expect((await pi.tool("write", FLOAT)).text).toMatch(/behind its upstream.*has no scope/s);
    expect((await pi.tool("write", FLOAT)).text).not.toContain("[brain]");
    home.write({ ".git/index": "damaged", ...rules({ other: {} }) });
    expect((await pi.tool("bash", { command: "true" })).text).toContain("not compared with its last commit");
  });
});
