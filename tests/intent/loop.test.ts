import { chmodSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { revise } from "../../extensions/pi-brain/operations/intent/revise.ts";
import { syncCode } from "../../extensions/pi-brain/operations/intent/sync-code.ts";
import { replaceFiles } from "../../extensions/pi-brain/store/write/code.ts";
import { approved, constraint, Folder, makeHome, makeProject, page, person } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { startPi } from "../support/pi.ts";
import { adr, block, model, PAGE } from "./support.ts";

const PAGES = { [PAGE]: adr(model("Cart", { id: "string", total: "integer", "note?": "string" })) };
const RIGHT = "// The cart.\nexport interface Cart {\n  id: string; // never reused\n  total: number;\n  note?: string;\n}\n";
const WRONG = RIGHT.replace("total: number", "total: string").replace("note?", "note");
const proposalsIn = (home) => Object.entries(home.snapshot()).filter(([path]) => path.includes("/sync-code/types/"));
const applyAs = (folder, who) => syncCode(folder.context({ person: who }), { scope: "shop", target: "types", apply: true });

describe("diff", () => {
  it("holds the real code to the intent, and not what was built", async () => {
    const { home, repository } = await makeProject(PAGES, {
      "src/cart.ts": WRONG,
      "ai-suggestions/cart.ts": RIGHT,
      "dist/cart.ts": RIGHT,
      ".gitignore": "dist\n",
    });
    home.cli("build", "shop", "types");
    const { code, out } = home.cli("diff", "shop", "types", "--json");
    expect(code).toBe(1);
    expect(JSON.parse(out).drift).toMatchObject([
      { kind: "type_mismatch", name: "Cart", field: "total", path: "src/cart.ts", line: 4 },
      { kind: "optional_mismatch", name: "Cart", field: "note", path: "src/cart.ts", line: 5 },
    ]);
    expect(home.read("wiki/shop/ai-suggestions/drift/types.md")).toContain("src/cart.ts:4");

    expect(repository.write({ "src/cart.ts": RIGHT }).cli("diff", "shop", "types").code).toBe(0);
    rmSync(repository.root, { recursive: true });
    expect(home.cli("diff", "shop", "types")).toMatchObject({ code: 2, err: expect.stringContaining("pi-brain link shop") });
  });

  it("does not pass what it could not compare, unless that is allowed, and says so in every format", async () => {
    const { home, repository } = await makeProject(
      { ...PAGES, "wiki/shop/adrs/rule.md": adr(block("invariant", "totals", { rules: ["Never negative"] })) },
      { "src/cart.ts": WRONG },
    );
    const run = (...args) => repository.cli("diff", "shop", ...args);
    expect(JSON.parse(run("--json").out).drift.map(({ name }) => name)).toEqual(["Cart", "Cart", "totals"]);
    expect(run("--format", "github")).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^::error file=src\/cart.ts,line=4,.*type_mismatch/),
    });

    home.write({ [PAGE]: home.read(PAGE).replace("It is so", "It is so!") });
    expect(run("types")).toMatchObject({
      code: 2,
      out: expect.stringMatching(/cart.md:\d+: unchecked: data_model:cart.*seal broken/),
    });
    expect(run("types", "--format", "markdown").out).toMatch(/### Unchecked\n\n- \*\*error\*\*.*seal broken/);
    const allowed = run("types", "--allow-unchecked", "--format", "sarif");
    expect([allowed.code, JSON.parse(allowed.out).runs[0].results]).toMatchObject([0, [{ level: "warning" }]]);
  });

  it("drafts blocks from code, which have no drift once approved, and notice a change", async () => {
    const { home, repository } = await makeProject(
      {},
      {
        "src/cart.ts": RIGHT,
        "src/carts.ts":
          'import type { Cart } from "./cart";\nexport const open = async (password: string, { id }: Cart) => ({ id, password });',
      },
    );
    const paths = ["src/carts.ts", "src/cart.ts"].map(
      (file, index) => repository.json("new", "adr", "shop", `Code ${index}`, "--from", file).path,
    );
    expect(home.read(paths[0])).toMatch(/implemented_in:\s+.*src\/carts.ts.*intent:data_model:Cart.*- name: open/s);
    for (const path of paths) expect(home.cli("accept", path, "--yes")).toMatchObject({ code: 0 });
    expect(repository.cli("diff", "shop")).toMatchObject({ code: 0, out: expect.stringContaining("No drift") });
    expect(repository.write({ "src/cart.ts": WRONG }).cli("diff", "shop").code).toBe(1);
    expect(home.read(home.json("new", "record", "shop", "All", "--from", "src").path)).toMatch(/implemented_in:\s+.*src\b/);
    expect(repository.cli("new", "record", "shop", "Out", "--from", "../x.ts")).toMatchObject({
      code: 2,
      err: expect.stringContaining("There is no ../x.ts"),
    });
  });

  it("follows tsconfig paths and the packages of a monorepo", async () => {
    const { home } = await makeProject(PAGES, {
      "tsconfig.json": '{ // comment\n "compilerOptions": { "paths": { "@/*": ["./app/*"] } } }',
      "app/cart.ts":
        'import { Base } from "@/base"; import { Sum } from "@shop/money"; export interface Cart extends Base { total: Sum }',
      "app/base.ts": "export interface Base { id: string; note?: string }",
      "packages/money/package.json": '{ "name": "@shop/money" }',
      "packages/money/src/index.ts": "export type Sum = bigint;",
    });
    expect(home.json("diff", "shop", "types")).toMatchObject({ drift: [{ field: "total" }], unchecked: [] });
  });

  it("keeps the home's own files apart from the code, where one folder holds both", async () => {
    const home = await makeHome({ ...PAGES, "src/cart.ts": WRONG, "sources/doc/cart.ts": RIGHT });
    home.cli("link", "shop", ".");
    home.cli("build", "shop", "types");
    expect(home.json("diff", "shop", "types").drift).toMatchObject([{ path: "src/cart.ts" }, { path: "src/cart.ts" }]);
    expect(home.cli("build", "shop", "types", "--out", PAGE, "--yes")).toMatchObject({
      code: 2,
      err: expect.stringContaining("outside the code"),
    });
  });

  it("does not take a teammate's missing checkout for a scope with no code", async () => {
    const home = await makeHome(PAGES);
    home.cli("build", "shop", "types");
    home.cli("ingest-repo", new Folder().write({ "cart.ts": WRONG }).root, "shop");
    rmSync(home.path(".brain/local"), { recursive: true });
    expect(home.cli("diff", "shop", "types")).toMatchObject({ code: 2, err: expect.stringContaining("not on this machine") });
  });

  it("falls back to the built output where the scope has no repository", async () => {
    const home = await makeHome(PAGES);
    const built = "wiki/shop/ai-suggestions/build/types/generated.ts";
    expect(home.cli("diff", "shop", "types")).toMatchObject({
      code: 2,
      err: expect.stringContaining("pi-brain build shop types"),
    });
    expect(home.cli("diff", "shpo", "types")).toMatchObject({ code: 2, err: expect.stringContaining("no scope") });
    home.cli("build", "shop", "types");
    const text = home.read(built);
    expect(home.write({ [built]: text.replace("note?", "note") }).json("diff", "shop", "types").drift).toMatchObject([
      { path: built },
    ]);
    home.cli("sync-code", "shop", "types", "--apply", "--yes");
    expect(home.read(built)).toBe(text);
  });
});

describe("sync-code", () => {
  it("makes one proposal a drift, once, and respects a rejection", async () => {
    const { home, repository } = await makeProject(PAGES, { "src/cart.ts": WRONG });
    const { proposals } = home.json("sync-code", "shop", "types");
    const first = proposalsIn(home);
    expect(first).toHaveLength(2);
    expect(home.read(proposals[0])).toMatch(/interface: Cart.*drift_kind: type_mismatch.*change the code.*revise the intent/s);
    repository.write({ "src/cart.ts": `\n${WRONG}` }).cli("sync-code", "shop", "types");
    expect(proposalsIn(home)).toEqual(first);
    expect(home.json("sync").problems).toEqual([]);

    home.cli("reject", proposals[1], "--yes");
    expect(await applyAs(repository, person())).toMatchObject({
      text: expect.stringContaining("its proposal was rejected"),
      exitCode: 1,
    });
    expect(repository.read("src/cart.ts")).toBe(`\n${RIGHT.replace("note?", "note")}`);
    expect(home.read(proposals[0])).toContain("status: closed");
    expect(proposalsIn(home)).toHaveLength(2);
  });

  it("--apply is bound by constraints, and the hook honours the yes", async () => {
    const ban = "wiki/shop/constraints/ban.md";
    const { home, repository } = await makeProject(
      {
        ...PAGES,
        [ban]: constraint("No numbers", { globs: ["src/**"], forbid: [": number"] }),
        "wiki/shop/constraints/guard.md": constraint("Source is guarded", { globs: ["src/**"] }),
      },
      { "src/cart.ts": WRONG },
    );
    chmodSync(repository.path("src/cart.ts"), 0o755);
    await expect(applyAs(repository, person())).rejects.toThrow(/src\/cart.ts:4.*No numbers/);
    rmSync(home.path(ban));
    expect(repository.cli("sync-code", "shop", "types", "--apply", { AI_AGENT: "pi" }).code).toBe(2);
    expect((await applyAs(repository, person(false))).exitCode).toBe(2);
    expect(repository.read("src/cart.ts")).toBe(WRONG);

    const asked = person();
    await applyAs(repository, asked);
    expect(asked.shown).toEqual([expect.stringMatching(/Source is guarded.*- {2}total: string;.*\+ {2}total: number;/s)]);
    expect(repository.read("src/cart.ts")).toBe(RIGHT);
    expect(statSync(repository.path("src/cart.ts")).mode & 0o777).toBe(0o755);
    expect(repository.json("check", "--strict").problems).toEqual([]);
  });

  it("--apply overwrites no edit made meanwhile, damages no other encoding, and stays in the repository", async () => {
    const { repository } = await makeProject(PAGES, { "src/cart.ts": WRONG });
    await expect(
      applyAs(
        repository,
        person(() => Boolean(repository.write({ "src/cart.ts": `${WRONG}// mine\n` }))),
      ),
    ).rejects.toThrow("changed after it was read");
    expect(repository.read("src/cart.ts")).toContain("// mine");

    repository.write({ "src/cart.ts": Buffer.from(`// caf\xe9\n${WRONG}`, "latin1") });
    await expect(applyAs(repository, person())).rejects.toThrow("not UTF-8");

    const outside = new Folder().write({ "base.ts": WRONG.replace("interface Cart", "interface Base") });
    symlinkSync(outside.root, repository.path("src/lib"));
    repository.write({ "src/cart.ts": 'import { Base } from "./lib/base"; export interface Cart extends Base {}' });
    await expect(applyAs(repository, person())).rejects.toThrow("outside the code");
  });
});

describe("a patch of several files", () => {
  it("is undone if one cannot be written", () => {
    const folder = new Folder().write({ "a.ts": "old", taken: "a file" });
    const files = [
      { file: folder.path("a.ts"), before: "old", after: "new" },
      { file: folder.path("b.ts"), before: undefined, after: "new" },
      { file: folder.path("taken/c.ts"), before: undefined, after: "new" },
    ];
    expect(() => replaceFiles(files, folder.root)).toThrow(/c\.ts.*Nothing was changed/);
    expect(folder.snapshot()).toEqual({ "a.ts": "old", taken: "a file" });
  });
});

it("revises a record by its path alone, from the files that changed and from evidence that is neither past nor older", async () => {
  const record = "wiki/shop/records/cart.md";
  const linking = (status, at) => approved("On the cart", `See [it](../records/cart.md).`, { status, date: at });
  const { repository } = await makeProject(
    {
      [record]: approved("The cart", "It is so.", { kind: "record", status: "current", implemented_in: ["src/cart.ts"] }),
      "wiki/shop/adrs/past.md": linking("superseded", "2099-01-01"),
      "wiki/shop/adrs/older.md": linking("accepted", "2001-01-01"),
      "wiki/shop/adrs/newer.md": linking("accepted", "2099-01-01"),
    },
    { "src/cart.ts": RIGHT },
  );
  const later = new Date("2099-01-01");
  utimesSync(repository.write({ "src/cart.ts": WRONG }).path("src/cart.ts"), later, later);
  const { request } = (await revise(repository.context(), { scope: record })).handoff;
  expect(request).toMatch(/changed since approval \(src\/cart.ts\).*newer.md/s);
  expect(request).not.toMatch(/No drift|past.md|older.md/);
});

describe("in pi", () => {
  it("builds, compares and patches with one dialog and no model", async () => {
    // A long file takes another way through the parser.
    const rest = "// More code.\n".repeat(200);
    const { repository } = await makeProject(PAGES, { "src/cart.ts": WRONG + rest });
    const pi = await startPi(repository);
    expect(await pi.command("/brain:build shop types")).toContain("Built 1 model");
    expect(await pi.command("/brain:diff shop types")).toContain("src/cart.ts:4: type_mismatch: Cart.total");
    pi.answers = [true];
    expect(await pi.command("/brain:sync-code shop types --apply")).toMatch(/Patched src\/cart.ts.*No drift/s);
    expect(pi.dialogs).toMatchObject([{ method: "confirm", message: expect.stringContaining("+  note?: string;") }]);
    expect(repository.read("src/cart.ts")).toBe(RIGHT + rest);
    expect(pi.model.requests).toEqual([]);
  });

  it("revises from the drift and newer evidence, and a yes applies the revision and seals it", async () => {
    const feedback = (created) =>
      page("The cart total", "Totals of the cart overflow, so they are text.", { kind: "feedback", status: "captured", created });
    const { home, repository } = await makeProject(
      { ...PAGES, "wiki/shop/feedback/new.md": feedback("2031-05-01"), "wiki/shop/feedback/old.md": feedback("2030-01-01") },
      { "src/cart.ts": WRONG },
    );
    const pi = await startPi(repository);
    const draft = home.path("wiki/shop/ai-suggestions/revisions/cart.md");
    let request = "";
    const write = ({ messages }) => {
      request = messages.map(textOf).find((text) => text.includes("Its header:"));
      const header = /Its header:\n(---.*?---)/s.exec(request)[1];
      const body = `# The cart\n\n## Decision\n\nIt is so.\n\n${model("Cart", { id: "string", total: "string", note: "string" })}`;
      return call("write", { path: draft, content: `${header}\n\n${body}` });
    };
    pi.answers = [true];
    const results = await pi.prompt("/brain:revise shop adrs/cart", write, call("brain_propose", { path: draft }));
    expect(results).toMatchObject([{ isError: false }, { isError: false }]);
    for (const part of [draft, "src/cart.ts:4: type_mismatch", "feedback/new.md"]) expect(request).toContain(part);
    expect(request).not.toContain("feedback/old.md");
    expect(pi.dialogs).toMatchObject([{ message: expect.stringMatching(/- {4}type: integer\n\+ {4}type: string/) }]);
    expect(home.has("wiki/shop/ai-suggestions/revisions/cart.md")).toBe(false);
    expect(home.read(PAGE)).toContain("status: accepted");
    expect(home.json("sync").problems).toEqual([]);
    expect(home.cli("diff", "shop", "types")).toMatchObject({ code: 0, out: expect.stringContaining("No drift in 1") });
  });
});
