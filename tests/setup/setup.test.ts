import { rmSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { setup } from "../../extensions/pi-brain/operations/setup/setup.ts";
import { cloneOf, tryCommit } from "../support/enforcement.ts";
import { Folder, makeHome, person } from "../support/home.ts";
import { textOf } from "../support/model.ts";
import { startPi } from "../support/pi.ts";

const adr = (title, decision, status = "Accepted") =>
  `# ${title}\n\n${status && `## Status\n\n${status}\n\n`}## Context\n\nThere was a need.\n\n## Decision\n\n${decision}\n`;
const CENTS = "docs/adr/0001-cents.md";
const FILES = {
  [CENTS]: adr("Keep money in cents", "Whole cents, as in [the cart](../../src/cart.ts)."),
  "docs/adr/0002-queue.md": adr("Use a queue", "Perhaps.", "Proposed"),
  ".archgate/adrs/ARCH-001-quiet.md": adr("Be quiet", "Say little.", ""),
  "packages/api/package.json": "{}",
  "packages/api/docs/adr/0001-cents.md": adr("Send amounts as text", "As strings."),
  "packages/api/server.ts": "",
  "AGENTS.md":
    "# Rules\n\n- Never use `moment` for dates: see [the cart](src/cart.ts) and [cart.ts](mdc:src/cart.ts), not `a[0](b)`.\n",
  "README.md": "See [cents](docs/adr/0001-cents.md#decision).\n",
  "tests/listing.expected": `${CENTS}\n`,
  "src/cart.ts": "// See docs/adr/0001-cents.md\n",
  // It only resembles a decision, so it is not counted as reached.
  "src/other.ts": "// Keep money in whole cents.\n",
};

function shop(files = FILES) {
  const repository = new Folder(new Folder().path("shop")).write(files);
  repository.git("init", "-q", "-b", "main");
  return repository.commit();
}

const decisions = (folder) =>
  folder
    .json("list", "--kind", "decision")
    .pages.map(({ title, status }) => `${title}: ${status}`)
    .sort();

describe("setup in a code repository", () => {
  it("takes the defaults under --yes, declines the offers, and later adds only what is new", () => {
    const repository = shop();
    repository.git("checkout", "-qb", "work");
    repository.write({ ".archgate/adrs/ARCH-002-unmerged.md": adr("Be loud", "Say much.", "") }).commit();
    expect(repository.cli("setup", "--yes").out).toMatch(
      /1 ADR states no status.*default branch.*AGENTS.md:3.*5 decisions \(3 in force\).*67% of the code: 2 of 3 files.*3 pages wait/s,
    );
    expect(decisions(repository)).toEqual([
      "Be loud: draft",
      "Be quiet: accepted",
      "Keep money in cents: accepted",
      "Send amounts as text: accepted",
      "Use a queue: draft",
    ]);
    expect(repository.git("status", "--short").split("\n")).toEqual(
      [".markdownlintignore", ".pi/", ".prettierignore", "brain/"].map((path) => `?? ${path}`),
    );
    expect(tryCommit(repository)).toMatchObject({ code: 0, all: "" });
    expect(repository.json("sync").problems).toEqual([]);
    const [draft] = repository.json("list", "--kind", "constraint").pages;
    expect(repository.read(`brain/${draft.path}`)).toContain("see the cart (`src/cart.ts`) and `src/cart.ts`, not `a[0](b)`.");
    const titles = (path) => repository.json("why", path).pages.map(({ title }) => title);
    expect([titles("src/cart.ts")[0], titles("packages/api/server.ts")]).toEqual([
      "Keep money in cents",
      ["Send amounts as text"],
    ]);

    expect(repository.cli("setup", "--yes").out).toContain("nothing new");
    repository.git("checkout", "-q", "main");
    const teammate = cloneOf(repository, "other", "--branch=work");
    expect(teammate.cli("setup", "--yes").out).toMatch(/1\. Install the commit hook[^\n]*\n(?!2\.).*Next: try/s);
    expect([repository.git("status", "--short"), teammate.git("status", "--short")]).toEqual(["", ""]);

    teammate.write({ [CENTS]: adr("Keep money in cents", "No more.", "Deprecated"), "docs/adr/0003-new.md": adr("New", "Go.") });
    for (const verb of ["status", "sync"])
      expect(teammate.cli(verb).out).toMatch(/0001-cents.md.*has changed.*0003-new.md.*is new/s);
    expect(teammate.json("setup", "--yes")).toMatchObject({ imported: 2, drafted: 0, decisions: 6 });
    teammate.git("mv", "docs/adr/0002-queue.md", "docs/adr/0002-use-a-queue.md");
    expect(teammate.json("setup", "--yes")).toMatchObject({ imported: 1, decisions: 6 });
    expect(teammate.json("status").warnings).toEqual([]);
  });

  it("changes nothing on a no, for an agent, or when brain/ holds code", async () => {
    const repository = shop();
    const asked = person(false);
    expect((await setup(repository.context({ person: asked }))).exitCode).toBe(2);
    expect(asked.shown).toEqual([expect.stringMatching(/brain\/.*docs\/adr.*seal 1.*Draft 1 constraint.*hook/s)]);
    expect([repository.cli("setup").code, repository.cli("setup", "--yes", { CLAUDECODE: "1" }).code]).toEqual([2, 2]);
    expect([repository.git("status", "--short", "--ignored"), repository.has(".git/hooks/pre-commit")]).toEqual(["", false]);
    expect(repository.write({ "brain/neuron.py": "" }).cli("setup", "--yes").err).toContain("Name another folder");
    expect(repository.json("setup", "docs/brain", "--yes").decisions).toBe(4);
    expect(cloneOf(repository.commit()).json("why", "packages/api/server.ts").pages).toHaveLength(1);
  });

  it("on a yes to each offer, adds CI and the agents' hooks, and moves the originals in; the download needs its own", async () => {
    const repository = shop();
    vi.stubEnv("XDG_CACHE_HOME", new Folder().root);
    onTestFinished(() => vi.unstubAllEnvs());
    const asked = person((turn) => !asked.shown[turn - 1].startsWith("Download"));
    expect((await setup(repository.context({ person: asked }))).text).toContain("run pi-brain embed");
    expect(asked.shown.at(-1)).toMatch(/^Download.*Search by meaning/s);
    expect([".github/workflows/pi-brain.yml", ".claude/settings.json", CENTS].map((path) => repository.has(path))).toEqual([
      true,
      true,
      false,
    ]);
    const [, page] = /\((.*)#decision\)/.exec(repository.read("README.md"));
    expect([repository.read(page), repository.read("src/cart.ts")]).toEqual([
      expect.stringContaining("(../../../../src/cart.ts)"),
      `// See ${page}\n`,
    ]);
    expect(repository.read("tests/listing.expected")).toBe(`${CENTS}\n`);
    expect([tryCommit(repository).code, repository.json("sync").problems]).toEqual([0, []]);
    const again = person(true);
    await setup(repository.context({ person: again }));
    expect(again.shown).toEqual([]);
  });

  it("makes or joins a separate home", async () => {
    const repository = shop();
    expect(repository.cli("setup", "../brain", "--yes").code).toBe(0);
    expect([repository.has("../brain/.git"), repository.read(".pi/brain-home"), decisions(repository).length]).toEqual([
      true,
      "../brain\n",
      4,
    ]);
    rmSync(repository.path("../brain"), { recursive: true });
    expect(repository.cli("setup", "--yes").err).toContain("does not exist");
    const home = await makeHome();
    expect(repository.json("setup", "--home", home.root, "--yes")).toMatchObject({
      home: home.root,
      scope: "shop",
      decisions: 4,
    });
    expect(repository.json("status")).toMatchObject({ home: home.root, warnings: [] });
  });

  it("in pi, hands the drafted rules to the model, with the home's tools", async () => {
    const pi = await startPi(shop());
    pi.answers = [true, false, false, false, false];
    await pi.command("/brain:setup");
    await expect.poll(() => pi.model.requests.length).toBe(1);
    expect(textOf(pi.model.requests[0].messages.at(-1))).toMatch(/Make drafts enforceable.*constraints\/never-use-moment/s);
    expect(pi.tools).toContain("brain_validate");
  });
});
