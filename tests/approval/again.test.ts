import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { accept } from "../../extensions/pi-brain/operations/approval/accept.ts";
import { review } from "../../extensions/pi-brain/operations/approval/review.ts";
import { propose } from "../../extensions/pi-brain/operations/approval/status-change.ts";
import { move } from "../../extensions/pi-brain/operations/moves/move.ts";
import { approved, constraint, Folder, makeHome, PACKAGE, page, person } from "../support/home.ts";

const A = "wiki/shop/adrs/a.md";
const RULE = "wiki/shop/constraints/cents.md";
const BO = { GIT_AUTHOR_NAME: "Bo" };
const FILLER = "Filler.\n\n".repeat(6);
const DRAFT = page("Fire", `## Decision\n\nFire hot.\n\n${FILLER}Far away.\n\n${FILLER}Cool slowly.`, {
  kind: "decision",
  authorizes: ["kiln/**"],
});
const edit = (home, path, from, to) => home.write({ [path]: home.read(path).replace(from, to) });
const sealOf = (home, path) => parsePage(home.read(path)).fields.approved;
const errorsOf = (home) =>
  home
    .json("sync")
    .problems.filter(({ severity }) => severity === "error")
    .map(({ path }) => path);

/** What a person is shown by an operation, to which they say no. */
async function shownBy(home, operation, input) {
  const asked = person(false);
  await operation(home.context({ person: asked }), input);
  return asked.shown.join("\n");
}

function cloneOf(home, ...flags) {
  const clone = new Folder();
  clone.git("clone", "-q", ...flags, `file://${home.root}`, ".");
  return clone;
}

describe("approving again", () => {
  it("shows the whole diff since the approved text, committed or not, and who approved that", async () => {
    const home = await makeHome({ [A]: DRAFT, [RULE]: constraint("Money is in cents") });
    home.cli("accept", A, "--yes", BO);
    edit(home, A, "Fire hot", "Fire warm");
    expect(await shownBy(home, accept, { paths: [A] })).toMatch(/Seal broken.*by Bo on \d{4}.*-Fire hot.\n\+Fire warm./s);
    home.commit();
    edit(home, A, "slowly", "fast");
    const shown = await shownBy(home, accept, { paths: [A] });
    expect(shown).toMatch(/-Fire hot.*\+Cool fast/s);
    expect(shown).not.toMatch(/Far away|Money is in cents/);

    home.cli("accept", A, "--yes");
    expect(sealOf(home, A)).toMatchObject({ by: "Test Author", first: { by: "Bo" } });
    expect(home.read("log/log.md")).toMatch(/accept: .*, by Bo\n.*accept: .*, by Test Author\n$/);
  });

  it("finds the approved text in git, across a move, and says when it cannot", async () => {
    const home = await makeHome({ "wiki/shop/adrs/old.md": DRAFT });
    home.cli("accept", "shop/adrs/old", "--yes");
    home.commit().git("mv", "wiki/shop/adrs/old.md", A);
    edit(home, A, "kiln/**", '"**"').commit();
    expect(await shownBy(cloneOf(home), accept, { paths: [A] })).toMatch(/Seal broken.*\n- +- kiln\/\*\*\n\+ +- "\*\*"/s);
    const shallow = cloneOf(home, "--depth=1");
    expect(await shownBy(shallow, accept, { paths: [A] })).toMatch(/approved text cannot be found.*Far away/s);
    expect(shallow.cli("restore", A)).toMatchObject({ code: 2, err: expect.stringContaining("--unshallow") });
  });

  it("turns down an edit by restoring the approved text, and keeps the edit aside", async () => {
    const sealed = constraint("Money is in cents", { forbid: ["parseFloat"] });
    const home = (await makeHome({ [RULE]: sealed })).commit();
    edit(home, RULE, "must", "may");
    expect(home.cli("reject", RULE, "--yes")).toMatchObject({ code: 2, err: expect.stringContaining("restore") });
    expect(home.cli("restore", RULE, { AI_AGENT: "pi" }).code).toBe(2);
    const offered = [];
    const choose = async (_title, options) => offered.push(...options) && options.at(-1);
    await review(home.context({ person: { choose } }));
    expect([offered, home.read(RULE)]).toEqual([["Skip", "Accept", "Edit", "Restore the approved text"], sealed]);

    for (const [from, to] of [
      ["active", "draft"],
      ["kind:", "kind: a: b:"],
    ]) {
      edit(home, RULE, from, to);
      expect(home.read(home.json("restore", RULE).aside)).toContain(to);
      expect(home.read(RULE)).toBe(sealed);
    }
    rmSync(home.path(RULE));
    expect([home.cli("restore", RULE).code, home.read(RULE)]).toEqual([0, sealed]);
    expect(await shownBy(home, propose, { path: RULE, status: "retired" })).toMatch(/"Money is in cents" will stop applying/);
  });

  it("keeps the approver and the date when a move rewrites a link, and lets a request follow its page", async () => {
    const home = await makeHome({ [A]: approved("Sealed", "[n](n.md)"), "wiki/shop/adrs/n.md": DRAFT });
    home.cli("accept", "shop/adrs/n");
    const paths = { from: "shop/adrs/n", to: "shop/adrs/m" };
    expect(await shownBy(home, move, paths)).toContain(`approved page ${A}, which keeps its approver`);
    expect(home.cli("move", paths.from, paths.to, "--yes", BO).out).toContain(A);
    expect([sealOf(home, A), errorsOf(home)]).toMatchObject([{ by: "Test Author", at: "2031-04-09T10:00:00.000Z" }, []]);
    expect(home.json("tend").items).toMatchObject([{ summary: "wiki/shop/adrs/m.md: asked to approve" }]);
  });

  it("names in groom's plan the approved pages whose links it rewrites, and keeps their approver", async () => {
    const home = await makeHome({
      [A]: approved("New", "[old](old.md)"),
      "wiki/shop/adrs/old.md": approved("Old", "Old.", { status: "superseded" }),
    });
    expect(home.cli("groom").out).toContain(`approved page ${A}`);
    home.cli("groom", "--yes", BO);
    expect([home.read(A).includes("_archive"), sealOf(home, A).by, errorsOf(home)]).toEqual([true, "Test Author", []]);
  });

  it.each([
    ["accept", "Already approved by Bo"],
    ["reject", "Already rejected by Bo"],
  ])("does not replace a decision that was made while the page was read (%s)", async (verb, message) => {
    const home = await makeHome({ [A]: DRAFT });
    const meanwhile = person(() => home.cli(verb, A, "--yes", BO).code === 0);
    expect((await accept(home.context({ person: meanwhile }), { paths: [A] })).text).toContain(message);
    expect(home.cli(verb, A, "--yes").all).toContain(message);
    expect(sealOf(home, A).by).toBe("Bo");
  });

  it.each(["merge", "diff3"])("settles a conflict in the seal alone, and no other (%s)", async (style) => {
    const home = (await makeHome({ [A]: DRAFT })).commit();
    const clone = cloneOf(home);
    home.cli("accept", A, "--yes", BO);
    clone.cli("accept", A, "--yes");
    home.commit();
    expect(() => clone.commit().git("-c", `merge.conflictStyle=${style}`, "pull", "--no-rebase")).toThrow();
    const conflicted = clone.read(A);
    edit(clone, A, "Fire hot", "Fire warm");
    expect(clone.cli("accept", A, "--yes").code).toBe(2);
    clone.write({ [A]: conflicted });
    expect(clone.cli("accept", A, "--yes").out).toContain("kept its approval by Bo");
    expect([clone.read(A), errorsOf(clone)]).toEqual([home.read(A), []]);
  });
});

describe("formats", () => {
  const formatOne = () => {
    const home = new Folder();
    cpSync(join(PACKAGE, "tests/fixtures/format-1"), home.root, { recursive: true });
    return home;
  };

  it.each([1, 2])("binds a new seal to its scope, and leaves an old one valid (format %i)", async (format) => {
    const home = (format === 1 ? formatOne() : await makeHome()).write({ [A]: DRAFT, "wiki/depot/adrs/old.md": approved("Old") });
    home.cli("accept", A, "--yes", BO);
    expect(home.read("brain.config.yml")).toContain(`format_version: ${format}`);
    home.write({ "wiki/depot/adrs/a.md": home.read(A), "wiki/shop/adrs/same-scope.md": home.read(A) });
    expect(errorsOf(home)).toEqual(["wiki/depot/adrs/a.md"]);
    rmSync(home.path("wiki/depot/adrs/a.md"));
    home.cli("move", A, "wiki/depot/adrs/a.md", "--yes");
    expect([errorsOf(home), sealOf(home, "wiki/depot/adrs/a.md")]).toMatchObject([
      [],
      { by: "Test Author", first: { by: "Bo" } },
    ]);
  });

  it("raises the format, and says so, when the first release would misread what is approved", async () => {
    const home = formatOne().write({
      [RULE]: page("Frozen", "## Statement\n\nNever.", { kind: "constraint", globs: ["db/**"], frozen: true }),
    });
    const before = home.read("brain.config.yml");
    expect(await shownBy(home, accept, { paths: [RULE] })).toContain("format_version: 2");
    home.cli("accept", RULE, "--yes");
    expect([home.read("brain.config.yml"), errorsOf(home)]).toEqual([
      before.replace("format_version: 1", "format_version: 2"),
      [],
    ]);
  });

  it("writes nothing to a home of a newer format, and says to update", async () => {
    const home = edit(await makeHome({ [A]: DRAFT }), "brain.config.yml", "format_version: 2", "format_version: 3");
    const before = home.snapshot();
    for (const words of [["capture", "Buy clay"], ["accept", A, "--yes"], ["sync"], ["new", "adr", "shop", "Glaze"]])
      expect(home.cli(...words)).toMatchObject({ code: 2, err: expect.stringContaining("pi-brain update") });
    expect(home.commit().cli("check", "--strict")).toMatchObject({ code: 1, out: expect.stringContaining("newer pi-brain") });
    expect([home.cli("ask", "fire").code, home.snapshot()]).toEqual([0, before]);
  });
});

describe("approvers", () => {
  it("fails a new seal from anyone else, by the list at the base revision, and no seal that only moves", async () => {
    const home = await makeHome({ [A]: DRAFT, "wiki/shop/adrs/old.md": approved("Old") });
    home.write({ "brain.config.yml": `${home.read("brain.config.yml")}approvers: [Bo]\n` }).commit();
    home.cli("move", "shop/adrs/old", "shop/adrs/older", "--yes");
    expect(home.cli("check").code).toBe(0);
    expect(home.cli("forget", "shop/adrs/older", "--yes").err).toContain("not among the approvers");
    edit(home, "brain.config.yml", "[Bo]", "[Bo, Test Author]").cli("accept", A, "--yes");
    const failure = [{ path: A, severity: "error", message: expect.stringContaining("Test Author is not among the approvers") }];
    home.git("add", "wiki");
    expect(home.json("check", "--staged").problems).toMatchObject(failure);
    expect(home.commit().json("check", "--base", "HEAD~1").problems).toMatchObject(failure);
  });

  it.each([
    ["approvers: [Ada, bo <bo@example.com>]", false],
    ["approvers: Ada, Bo", false],
    ["approvers:\n  shop: [Bo]\n  default: [Test Author]", false],
    ["approvers:\n  depot: [Bo]", true],
  ])("lets only those listed approve, and queues a request for the others: %s", async (setting, anyoneMay) => {
    const home = await makeHome({ [A]: DRAFT });
    home.write({ "brain.config.yml": `${home.read("brain.config.yml")}${setting}\n` });
    expect(home.cli("accept", A, "--yes").code).toBe(anyoneMay ? 0 : 2);
    if (anyoneMay) return;
    expect([home.read(A), home.json("tend").items.length]).toEqual([DRAFT, 1]);
    expect([home.cli("accept", A, "--yes", BO).code, home.json("tend").items]).toEqual([0, []]);
  });
});
