import { rmSync, symlinkSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { modulesOf } from "../../extensions/pi-brain/core/repositories/modules.ts";
import { readManifest } from "../../extensions/pi-brain/core/repositories/packages.ts";
import { repositoryIndexStatus } from "../../extensions/pi-brain/store/repositories/code-index.ts";
import { Folder, makeRepository } from "../support/home.ts";
import { startPi } from "../support/pi.ts";
import { check } from "../support/seeded.ts";

const INDEX = ".brain/repo/index.json";
const CODE = {
  "package.json": '\uFEFF{"name": "shop", "description": "Sells pots", "bin": {"shop": "./dist/run.js"}}',
  "src/run.ts": "",
  "src/cart/cart.ts": "",
  "src/cart/price.ts": "",
  "services/kiln/go.mod": "module example.com/kiln\r\n",
  "services/kiln/cmd/fire/main.go": "",
  "tools/pyproject.toml": '[build-system]\nname = "no"\n[project]\nname = "glaze"\n[project.scripts]\nglaze = "glaze.mix:run"\n',
  "tools/glaze/mix.py": "",
  "vendor/x/package.json": "{}",
  ".gitignore": "*.log\n",
};
const stateOf = async ({ root }) => (await repositoryIndexStatus(root)).state;

describe("the repository index", () => {
  it("holds identity, languages, packages, modules and entry points, and stays out of git", () => {
    const repository = makeRepository(CODE).write({ "new.py": "", "debug.log": "" });
    repository.git("remote", "add", "origin", "https://kim:hunter2@example.com/acme/pots.git");
    rmSync(repository.path("src/cart/price.ts"));
    const before = repository.git("status", "--porcelain");
    expect(new Folder(repository.path("src")).cli("scan").out).toContain("Indexed pots: 10 files · 3 packages");
    const index = JSON.parse(repository.read(INDEX));
    expect(index).toMatchObject({ remote: "https://example.com/acme/pots.git", branch: "main", uncommitted: { files: 2 } });
    expect(index.languages).toContainEqual({ name: "Python", files: 2 });
    expect(index.packages.map(({ name }) => name)).toEqual(["shop", "glaze", "example.com/kiln"]);
    expect(index.modules).toContainEqual({ path: "src/cart", files: 1, language: "TypeScript" });
    expect(index.entryPoints).toEqual(["src/run.ts", "tools/glaze/mix.py", "services/kiln/cmd/fire/main.go"]);
    expect(repository.read(INDEX)).not.toContain(repository.root);
    expect(repository.git("status", "--porcelain")).toBe(before);
  });

  it("goes stale with each edit and commit, but not with an ignored file", async () => {
    const repository = makeRepository(CODE);
    const edits = [{ "src/run.ts": "a" }, { "src/run.ts": "ab" }, { "new folder/a b.ts": "" }, { "new folder/a b.ts": "a" }];
    for (const change of [...edits.map((edit) => () => repository.write(edit)), () => repository.commit()]) {
      repository.cli("scan");
      expect(await stateOf(repository.write({ "debug.log": "x" }))).toBe("fresh");
      expect(await stateOf(change())).toBe("stale");
    }
  });

  it("is committed on request, which does not make it stale", async () => {
    const repository = makeRepository(CODE);
    expect(repository.cli("scan", "--track", { AI_AGENT: "pi" }).code).toBe(2);
    repository.cli("scan", "--track");
    expect(repository.commit().git("ls-files", ".brain")).toContain(INDEX);
    expect(await stateOf(repository)).toBe("fresh");
  });

  it("counts a damaged index as none, and works before the first commit", async () => {
    const repository = new Folder().write(CODE);
    expect(repository.cli("scan").err).toContain("not in a git repository");
    repository.git("init", "-q");
    repository.cli("scan");
    expect(await stateOf(repository)).toBe("fresh");
    expect(await stateOf(repository.commit())).toBe("stale");
    for (const damage of ["{", "null", '{"version": 1}'])
      expect(await stateOf(repository.write({ [INDEX]: damage }))).toBe("not indexed");
  });

  it("is never written through a symbolic link", () => {
    const [repository, outside] = [makeRepository(CODE), new Folder()];
    symlinkSync(outside.root, repository.path(".brain"));
    expect(repository.cli("scan").err).toContain("symbolic link");
    expect(outside.snapshot()).toEqual({});
  });

  it("shows its state in pi without a home, and scans only when asked", async () => {
    const repository = makeRepository(CODE);
    const pi = await startPi(repository);
    const shows = (text) => expect.poll(() => pi.status("brain-repo"), { timeout: 20_000 }).toBe(`repo: ${text}`);
    await shows("not indexed");
    expect((await pi.tool("brain_repo", { action: "overview" })).text).toContain("not indexed");
    expect(repository.has(".brain")).toBe(false);
    expect(JSON.stringify(pi.model.requests[0])).toContain("brain-explore");
    await pi.command("/brain:scan");
    await shows("fresh");
    await pi.tool("write", { path: "src/run.ts", content: "changed" });
    await shows("stale");
    const { text } = await pi.tool("brain_repo", { action: "overview", path: "services" });
    expect(text).toMatch(/stale.*example.com\/kiln.*main.go/s);
    expect(text).not.toContain("src/cart");
  });

  it("looks through a chain of folders for the modules", () => {
    const paths = ["cart", "pay", "ship", "tax"].map((name) => `src/main/java/com/acme/${name}/A.java`);
    expect(modulesOf(paths).map(({ path }) => `${path}/A.java`)).toEqual(paths);
  });

  it("names a package whatever its manifest holds", async () => {
    const files = fc.constantFrom("package.json", "Cargo.toml", "pom.xml", "go.mod", "a.csproj");
    const named = (file, text) => readManifest(`kiln/${file}`, text, "shop").found.name.length <= 100;
    await check(fc.property(files, fc.oneof(fc.string(), fc.json()), named));
  });
});
