import { expect, it } from "vitest";
import { why } from "../../extensions/pi-brain/operations/why/why.ts";
import { cloneOf, FORBIDDEN, guardedProject, tryCommit } from "../support/enforcement.ts";
import { startPi } from "../support/pi.ts";
import { checkIn, places } from "./support.ts";

const on = (day) => ({ now: () => new Date(`${day}T12:00:00`) });
const project = () => guardedProject({ "src/old/a.ts": "parseFloat(0)\n" });

it("excuses its paths in the gate, the hook and CI, shows in why, and expires", async () => {
  const { home, repository } = await project();
  const { path } = repository.json(
    "waive",
    "floats",
    "src/price.ts",
    "The vendor sends <b>floats</b>",
    "--until",
    "2999-01-31",
    "--yes",
  );
  expect(repository.cli("why", "src/price.ts").out).toMatch(/waivers\/floats-.*until 2999-01-31.*The vendor sends/);
  const pi = await startPi(repository);
  await pi.tool("read", { path: "src/old/a.ts" });
  expect(await pi.tool("write", { path: "src/price.ts", content: FORBIDDEN["src/price.ts"] })).toMatchObject({
    isError: false,
    text: expect.stringContaining(path),
  });
  expect((await pi.tool("write", { path: "src/other.ts", content: "parseFloat(1) // pi-brain waive" })).isError).toBe(true);
  expect(tryCommit(repository).code).toBe(0);

  const ci = (input, day) =>
    checkIn(repository, { base: "HEAD~1", scope: "shop", ...input }, { homeFolder: cloneOf(home).root, ...on(day) });
  home.commit();
  expect(await ci({ strict: true }, "2999-01-31")).toMatchObject({ code: 0, allowed: [{ path: "src/price.ts", by: path }] });
  expect((await ci({ format: "markdown" }, "2999-01-31")).text).toMatch(
    /### Waivers used\n\n- `src\/price.ts`, by .*until 2999-01-31/,
  );
  expect(await ci({}, "2999-02-01")).toMatchObject({ code: 1, text: expect.stringContaining("ended on 2999-01-31") });
  expect((await why(repository.context(on("2999-02-01")), { path: "src/price.ts" })).text).not.toContain("waivers/");
});

it("is only a request from an agent, and holds only under its seal", async () => {
  const { home, repository } = await project();
  const asked = repository.cli("waive", "floats", "src/**", "Too hard", { AI_AGENT: "pi" });
  const [path] = asked.err.match(/wiki\/shop\/waivers\/\S+\.md/);
  repository.write(FORBIDDEN);
  expect([asked.code, (await checkIn(repository)).code]).toEqual([2, 1]);
  const draft = home.read(path);
  home.write({ [path]: draft.replace("draft", "active"), "brain.config.yml": "org: Kilnworks\napprovals: warn\n" });
  expect((await checkIn(repository)).code).toBe(1);
  home.write({ [path]: draft }).cli("accept", path, "--yes");
  expect([(await checkIn(repository)).code, home.json("tend").items]).toEqual([0, []]);
  home.cli("move", "wiki/shop/constraints/floats.md", "wiki/shop/constraints/money.md", "--yes");
  expect((await checkIn(repository)).code).toBe(0);
  home.write({ [path]: home.read(path).replace("src/**", "'**'") });
  expect((await checkIn(repository)).code).toBe(1);
});

it("gives no cover to a line that leaves it, and refuses what is no waiver", async () => {
  const { repository } = await project();
  repository.cli("waive", "floats", "src/old", "Old code", "--yes");
  repository.write({ "src/old/a.ts": "", "src/new.ts": "parseFloat(0)\n" });
  expect(places((await checkIn(repository)).problems)).toEqual(["src/new.ts:1"]);
  for (const [fault, ...args] of [
    ["not an active constraint", "nothing", "src", "Why"],
    ["takes a day", "floats", "src", "Why", "--until", "2999-02-30"],
    ["is past", "floats", "src", "Why", "--until", "2001-01-01"],
    ["outside the repository", "floats", "../x", "Why"],
  ])
    expect(repository.cli("waive", ...args, "--yes")).toMatchObject({ code: 2, err: expect.stringContaining(fault) });
});
