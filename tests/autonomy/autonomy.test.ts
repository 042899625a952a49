import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { Folder, makeHome, PACKAGE, PI, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { configure, hang, promptOf, resultsOf, shownBy, systemOf, toolsOf } from "../support/model-work.ts";
import { printPi, startPi } from "../support/pi.ts";

const isRefinement = (request) => systemOf(request).includes("one task in the background");
const refinements = (pi) => pi.model.requests.filter(isRefinement);
const isOn = (home) => home.json("auto", "status").enabled;
/** Long enough for a refinement that should not start to have started. */
const idle = () => sleep(600);

async function autonomousPi(config = "") {
  const home = configure(await makeHome(), `autonomy_idle_seconds: 0\n${config}`);
  const pi = await startPi(home);
  await pi.command("/brain:auto");
  return { home, pi };
}

describe("the switch", () => {
  it("toggles the status line, the fuller prompt and the stricter gate", async () => {
    const { home, pi } = await autonomousPi("autonomy_trust.refine: blocked");
    const write = () => pi.tool("write", { path: "wiki/org/adrs/ash.md", content: page("Ash", "", { kind: "decision" }) });
    expect((await write()).text).toContain("ai-suggestions");
    expect([pi.status("brain-autonomy"), isOn(home)]).toEqual(["autonomy on", true]);
    expect(systemOf(pi.model.requests.at(-1))).toContain("turned autonomy on");

    expect(await pi.command("/brain:auto")).toBe("Autonomy is off.");
    expect((await write()).isError).toBe(false);
    expect(pi.status("brain-autonomy")).toBeUndefined();
    expect(JSON.stringify(pi.model.requests.at(-1))).not.toContain("turned autonomy on");
  });

  it("asks the person when the agent wants it on, and never when it wants it off", async () => {
    const home = await makeHome();
    const pi = await startPi(home);
    pi.answers = [false, true];
    const set = async (input) => (await pi.tool("brain_autonomy", input)).text;
    expect(await set({ enabled: true })).toContain("said no");
    expect(await set({})).toBe("Autonomy is off.");
    expect(await set({ enabled: true })).toContain("Autonomy is on.");
    expect(await set({ enabled: false })).toBe("Autonomy is off.");
    expect(pi.dialogs).toHaveLength(2);
  });

  it("stays off with nobody to ask", async () => {
    const home = await makeHome();
    await printPi(home, "Go", { replies: [call("brain_autonomy", { enabled: true })] });
    expect((await printPi(home, "/brain:auto on", { env: { CLAUDECODE: "1" } })).code).toBe(2);
    expect(home.cli("auto", "on", "--yes", { AI_AGENT: "pi" }).code).toBe(2);
    expect(isOn(home)).toBe(false);
  });

  it("takes the person's command in print mode, but not that of a pi in the agent's shell", async () => {
    const home = await makeHome();
    const nested = `"${process.execPath}" "${PI}" --no-session -e "${PACKAGE}" -p`;
    const command = `${nested} /brain:auto </dev/null; ${nested} "/brain:bg-agent shop Go" </dev/null`;
    const { model } = await printPi(home, "Go", { replies: [call("bash", { command })] });
    expect(resultsOf(model.requests[1])[0].match(/Only the person can/g)).toHaveLength(2);
    expect([isOn(home), home.has("wiki/_state/tasks")]).toEqual([false, false]);
    expect((await printPi(home, "/brain:auto")).out).toContain("Autonomy is on");
    expect(isOn(home)).toBe(true);
  });

  it("is not carried by anything committed", async () => {
    const theirs = await makeHome({ "wiki/_state/autonomy.json": '{"enabled": true}' });
    theirs.cli("auto", "on", "--yes");
    theirs.git("add", "-f", ".brain/local/autonomy");
    const clone = new Folder();
    clone.git("clone", "-q", theirs.commit().root, ".");
    expect([isOn(theirs), isOn(clone)]).toEqual([true, false]);
  });

  it("batches ingests into one inbox item", async () => {
    const home = await makeHome();
    const files = new Folder().write({ "ash.md": "# Ash", "clay.md": "# Clay" });
    home.cli("auto", "on", "--yes");
    for (const name of ["ash.md", "clay.md"]) home.cli("in", files.path(name));
    expect(home.json("tend").items).toMatchObject([{ kind: "auto-ingest", summary: expect.stringMatching(/ash-md.*clay-md/s) }]);
  });
});

describe("refinement", () => {
  it("runs once after a change, as background work, and does not trigger itself", async () => {
    const { home, pi } = await autonomousPi();
    await pi.prompt("Hello");
    await idle();
    expect(refinements(pi)).toEqual([]);

    pi.model.otherwise = (request) =>
      isRefinement(request) && refinements(pi).length === 1 ? call("brain_capture", { note: "From the refinement" }) : "Done.";
    await pi.tool("brain_capture", { note: "Fire on Fridays" });
    await expect.poll(() => shownBy(pi)).toContain("Refined in the background: 220 tokens");
    expect(promptOf(refinements(pi)[0])).toContain("fire-on-fridays");
    expect(toolsOf(refinements(pi)[0])).not.toContain("bash");
    await pi.prompt("Thanks");
    await idle();
    expect([refinements(pi).length, home.json("tend").items.length]).toEqual([2, 2]);
  });

  it("yields to the person, and looks again later", async () => {
    const { pi } = await autonomousPi();
    pi.model.otherwise = (request) => (isRefinement(request) && refinements(pi).length === 1 ? hang() : "Done.");
    await pi.tool("brain_capture", { note: "Fire on Fridays" });
    await expect.poll(() => refinements(pi).length).toBe(1);
    await pi.prompt("One more thing");
    await expect.poll(() => shownBy(pi)).toContain("Refined in the background");
    expect(shownBy(pi)).not.toContain("failed");
  });

  it("waits for a yes where trust says to ask", async () => {
    const { pi } = await autonomousPi("autonomy_trust.refine: ask");
    pi.answers = [false];
    await pi.tool("write", { path: "kiln.ts", content: "export {};" });
    await expect.poll(() => pi.dialogs[0]?.message).toContain("kiln.ts");
    await idle();
    expect(refinements(pi)).toEqual([]);
  });
});
