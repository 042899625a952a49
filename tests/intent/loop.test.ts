import { chmodSync, rmSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { syncCode } from "../../extensions/pi-brain/operations/intent/sync-code.ts";
import { replaceFiles } from "../../extensions/pi-brain/store/write/code.ts";
import { constraint, Folder, makeHome, makeProject, page, person } from "../support/home.ts";
import { call, textOf } from "../support/model.ts";
import { startPi } from "../support/pi.ts";
import { adr, model, PAGE } from "./support.ts";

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
    expect((await applyAs(repository, person())).text).toContain("its proposal was rejected");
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
    expect(() => replaceFiles(files)).toThrow(/c\.ts.*Nothing was changed/);
    expect(folder.snapshot()).toEqual({ "a.ts": "old", taken: "a file" });
  });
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
      request = textOf(messages.findLast(({ role }) => role === "user"));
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
