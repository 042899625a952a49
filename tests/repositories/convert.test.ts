import { describe, expect, it } from "vitest";
import { convert } from "../../extensions/pi-brain/operations/repositories/convert.ts";
import { makeRepository, person } from "../support/home.ts";
import { cliKilledAt, killPoints } from "../support/kills.ts";
import { startPi } from "../support/pi.ts";

const CODE = {
  "README.md": "# Shop\n",
  ".gitignore": ".env\nnode_modules/\n*.log\n",
  ".github/workflows/ci.yml": "on: push\n",
  "wiki/Печь.md": "Ours.\n",
  "build/release.sh": "make\n",
  "src/cart.ts": "export {};\n",
};
const IGNORED = { ".env": "A=1\n", "node_modules/a/index.js": "", "src/debug.log": "x", "my notes.txt": "mine" };

function makeCode() {
  const repository = makeRepository(CODE).write({ "kept.log": "forced" });
  repository.git("add", "-f", "kept.log");
  return repository.commit("Keep a log").write({ ...IGNORED, ".git/info/exclude": "/my notes.txt\n" });
}

/** Kills a conversion ever earlier, until the code has moved and the home is not yet there. */
function halfConverted() {
  const changes = Number(/changes: (\d+)/.exec(cliKilledAt(makeCode(), 0, "convert", "--yes").err)[1]);
  for (let point = changes - 6; point > 0; point -= 6) {
    const repository = makeCode();
    const before = repository.snapshot();
    cliKilledAt(repository, point, "convert", "--yes");
    if (repository.has("files/src") && !repository.has("brain.config.yml")) return { repository, before };
  }
  throw new Error("No kill came between the renames.");
}

describe("convert", () => {
  it("moves the code with its history, and keeps ignored files ignored", () => {
    const repository = makeCode();
    const head = repository.git("rev-parse", "HEAD");
    expect(repository.cli("convert", "--yes").out).toContain("is now a home");
    expect(repository.git("rev-parse", "HEAD")).toBe(head);
    expect(repository.snapshot()).toMatchObject({
      "files/README.md": CODE["README.md"],
      "files/wiki/Печь.md": "Ours.\n",
      "files/build/release.sh": "make\n",
      "files/.env": "A=1\n",
      "files/my notes.txt": "mine",
      "node_modules/a/index.js": "",
      ".github/workflows/ci.yml": "on: push\n",
    });
    expect(repository.git("diff", "--cached", "--name-status")).toMatch(/^(?:R100\t.*\n?){6}$/);
    repository.git("commit", "-qm", "Move");
    const tracked = repository.commit("Add the brain").git("ls-files");
    expect(tracked).toContain("files/kept.log");
    expect(tracked).not.toMatch(/\.env$|node_modules|debug|my notes|convert/m);
    expect(repository.git("log", "--follow", "--format=%s", "files/README.md")).toBe("Move\nStart");
    expect(repository.json("sync", "--check").problems).toEqual([]);
    expect(repository.json("projects").projects).toMatchObject([{ folder: repository.path("files") }]);
    expect(repository.cli("convert", "code", "--yes").err).toContain("a home already");
  });

  it("changes nothing on a dry run, with nobody to ask, in a dirty tree, or for a bad folder", () => {
    const repository = makeCode();
    const before = repository.snapshot();
    expect(repository.cli("convert", "--dry-run").out).toContain("- src\n");
    expect(repository.cli("convert").err).toContain("needs a person's yes");
    for (const subdir of ["../out", "src", "Sources", ".git"]) expect(repository.cli("convert", subdir, "--yes").code).toBe(2);
    expect(repository.snapshot()).toEqual(before);
    expect(repository.write({ "new.ts": "" }).cli("convert", "--yes").err).toContain("The tree is dirty");
    expect(repository.snapshot()).toEqual({ ...before, "new.ts": "" });
  });

  it.each(["--skip-worktree", "--assume-unchanged"])("keeps a local edit that %s hides out of the next commit", (flag) => {
    const repository = makeCode();
    repository.git("update-index", flag, "src/cart.ts");
    repository.write({ "src/cart.ts": "// only on this machine\n" }).cli("convert", "--yes");
    expect(repository.commit().git("show", "HEAD:files/src/cart.ts")).toBe("export {};");
    expect(repository.read("files/src/cart.ts")).toContain("only on this machine");
  });

  it("waits for a bisect or a rebase to end", () => {
    const repository = makeCode();
    repository.git("bisect", "start");
    expect(repository.cli("convert", "--yes").err).toContain("is under way");
  });

  it("undoes itself if a step fails", async () => {
    const repository = makeCode();
    const before = repository.snapshot();
    // The home's log/ is among the last to move in, so by then all the code has moved.
    const progress = () => repository.write({ "log/late.log": "x" });
    await expect(convert(repository.context({ person: person(), progress }), {})).rejects.toThrow(/was undone: log appeared/);
    expect(repository.snapshot()).toEqual({ ...before, "log/late.log": "x" });
    expect(repository.git("status", "--porcelain")).toBe("");
  });

  it("loses nothing to a kill, nor to another while the next run undoes it", () => {
    const whole = makeCode();
    const points = killPoints(whole, "convert", "--yes");
    const outside = (files) => Object.entries(files).filter(([path]) => /^(?:files|node_modules|\.github)\//.test(path));
    for (const point of points) {
      const repository = makeCode();
      expect(cliKilledAt(repository, point, "convert", "--yes").code).toBeNull();
      // A home is whole from the moment that it is one.
      if (repository.has("brain.config.yml")) expect(outside(repository.snapshot())).toEqual(outside(whole.snapshot()));
      cliKilledAt(repository, 2 + (point % 7), "convert", "--yes");
      repository.cli("convert", "--yes");
      expect(outside(repository.snapshot()), `killed at ${point}`).toEqual(outside(whole.snapshot()));
      expect(repository.git("status", "--porcelain", "--ignored")).toBe(whole.git("status", "--porcelain", "--ignored"));
    }
  }, 0);

  it.each(["pi", "projects"])("is undone by the next run of %s, when a kill left the code half moved", async (door) => {
    const { repository, before } = halfConverted();
    if (door === "pi") await startPi(repository);
    else expect(repository.cli(door).err).toContain("is now undone");
    await expect.poll(() => repository.has(".pi-brain-convert"), { timeout: 30_000 }).toBe(false);
    expect(repository.snapshot()).toEqual(before);
    expect(repository.git("status", "--porcelain")).toBe("");
  });

  it("as a tool, needs the person's yes, and brings the home's tools", async () => {
    const repository = makeCode();
    const pi = await startPi(repository);
    pi.answers = [false, true];
    expect((await pi.tool("brain_convert", { subdir: "code" })).text).toContain("said no");
    expect(repository.has("code")).toBe(false);
    await pi.tool("brain_convert", { subdir: "code" });
    expect((await pi.tool("brain_projects")).text).toContain(repository.path("code"));
  });
});
