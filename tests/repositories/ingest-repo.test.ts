import { mkdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { isRemoteAddress, withoutCredentials } from "../../extensions/pi-brain/core/repositories/address.ts";
import { constraint, Folder, makeHome, makeRepository } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const CODE = {
  "README.md": "# Shop\n\nIt sells tenmoku bowls.\n\n```sh\nexport KILN_PASSWORD=made-up-1\n```\n",
  "package.json": '{"name": "shop", "description": "A [pottery] shop"}',
  "src/cart/cart.ts": "const onlyInTheCode = 1;",
};

describe("ingest-repo", () => {
  it("gives a scope its snapshot, pages and config entry, and leaves the code outside", async () => {
    const home = await makeHome({ "wiki/shop/constraints/cart.md": constraint("Mind the cart", { globs: ["src/cart/**"] }) });
    const repository = makeRepository(CODE);
    repository.git("remote", "add", "origin", "https://kim:made-up-2@example.com/acme/shop.git");
    expect(home.cli("ingest-repo", repository.root, "shop").out).toMatch(/Onboarded.*3 files.*Redacted a secret/s);
    expect(home.read("wiki/shop/index.md")).toMatch(/repo_url: https:\/\/example.com\/acme\/shop.git\nbranch: main/);
    expect(home.read("sources/repos/shop.md")).toContain("kind: repo-snapshot");
    expect(home.json("ask", "tenmoku").hits[0].path).toBe("sources/repos/shop.md");
    expect(home.json("sync", "--check").problems).toEqual([]);
    expect(JSON.stringify(home.snapshot())).not.toMatch(new RegExp(`made-up|onlyInTheCode|${repository.root}`));
    expect(repository.git("status", "--porcelain", "--ignored")).toBe("");

    expect(home.json("projects").projects).toMatchObject([{ scope: "shop", status: "active", folder: repository.root }]);
    expect(home.json("why", repository.path("src/cart/cart.ts")).pages).toMatchObject([{ title: "Mind the cart" }]);
  });

  it("keeps hand edits when run again, and overwrites no snapshot", async () => {
    const [home, folder] = [await makeHome(), new Folder().write(CODE)];
    home.cli("ingest-repo", folder.root, "shop");
    for (const path of ["wiki/shop/index.md", "wiki/shop/state.md"]) home.write({ [path]: `${home.read(path)}\nBy hand.\n` });
    home.cli("ingest-repo", folder.root, "shop");
    const before = home.snapshot();
    expect(home.cli("ingest-repo", folder.root, "shop").out).toContain("up to date");
    expect(home.snapshot()).toEqual(before);

    home.cli("ingest-repo", folder.write({ "README.md": "Now mugs." }).root, "shop");
    expect(home.read("sources/repos/shop.md")).toBe(before["sources/repos/shop.md"]);
    expect(home.read("sources/repos/shop-2.md")).toContain("supersedes: sources/repos/shop.md");
    for (const path of ["wiki/shop/index.md", "wiki/shop/state.md"]) expect(home.read(path)).toContain("By hand.");
  });

  it("reads a bare repository's files, not its objects", async () => {
    const [home, folder] = [await makeHome(), new Folder()];
    makeRepository(CODE).git("clone", "-q", "--bare", ".", folder.path("shop.git"));
    expect(home.cli("ingest-repo", folder.path("shop.git")).out).toContain("the scope shop: 3 files");
  });

  it("clones an address for the while, and says why when it cannot", async () => {
    const [home, repository, temporary] = [await makeHome(), makeRepository(CODE), new Folder()];
    const address = pathToFileURL(repository.root).href;
    const before = home.snapshot();
    expect(home.cli("ingest-repo", `${address}-gone`).err).toContain("Could not clone");
    expect(home.cli("ingest-repo", "acme/shop").err).toContain("whole address");
    expect(home.cli("ingest-repo", address, "org").err).toContain("whole home");
    expect(home.cli("ingest-repo", address, { AI_AGENT: "pi" }).err).toContain("needs a person's yes");
    expect(home.snapshot()).toEqual(before);

    expect(home.cli("ingest-repo", address, "shop", { TMPDIR: temporary.root }).code).toBe(0);
    expect(home.cli("projects").out).toContain("shop [active, confidence low]: not on this machine");
    expect(Object.keys(temporary.snapshot()).filter((path) => path.startsWith("pi-brain-clone"))).toEqual([]);
  });

  it("does not give two repositories of one name the same scope", async () => {
    const [home, code] = [await makeHome(), new Folder().write({ "a/api/a.go": "", "b/api/b.go": "" })];
    home.cli("ingest-repo", code.path("a/api"));
    expect(home.cli("ingest-repo", code.path("b/api")).err).toContain("Name another scope");
  });

  it("as a tool, offers to make a home beside the code, and only on a yes", async () => {
    const parent = new Folder();
    mkdirSync(parent.path("shop"));
    const repository = new Folder(parent.path("shop")).write(CODE);
    repository.git("init", "-q");
    const pi = await startPi(repository);
    pi.answers = [false, true];
    expect((await pi.tool("brain_ingest_repo", { target: "." })).text).toContain("said no");
    expect(parent.has("shop-brain")).toBe(false);
    await pi.tool("brain_ingest_repo", { target: "." });
    expect((await pi.tool("brain_projects")).text).toContain(`- shop [active, confidence low]: ${repository.root}`);
    expect(pi.tools).not.toContain("brain_ingest_repo");
    expect(pi.tools).not.toContain("brain_convert");
    expect(parent.has("shop-brain/wiki/shop/index.md")).toBe(true);
  });

  it("takes no option or helper for an address, and strips credentials", () => {
    expect(["--upload-pack=x", "ext::sh -c x", "-u@host:x", "C:\\code"].filter(isRemoteAddress)).toEqual([]);
    expect(["https://token@h/a", "ssh://git:pw@h/a", "git@h:a/b"].map(withoutCredentials)).toEqual([
      "https://h/a",
      "ssh://git@h/a",
      "git@h:a/b",
    ]);
  });
});
