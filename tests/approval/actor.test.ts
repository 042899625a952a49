import { expect, it } from "vitest";
import { AGENT_MARKS } from "../../extensions/pi-brain/core/actor.ts";
import { CLI, makeHome, makeRepository, page } from "../support/home.ts";
import { printPi, startPi } from "../support/pi.ts";

const A = "wiki/shop/adrs/a.md";
const DRAFT = { [A]: page("Fire", "## Decision\n\nFire hot.", { kind: "decision" }) };

it("refuses --yes under every agent, and names the variable", async () => {
  const home = await makeHome(DRAFT);
  expect(AGENT_MARKS).toEqual(expect.arrayContaining(["CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT", "COPILOT_CLI"]));
  for (const name of AGENT_MARKS)
    expect(home.cli("accept", A, "--yes", { [name]: "1" })).toMatchObject({ code: 2, err: expect.stringContaining(name) });
  expect(home.read(A)).toBe(DRAFT[A]);
});

it("takes an answer in an editor's terminal, but no --yes, and nothing from an agent's terminal", async () => {
  const home = await makeHome(DRAFT);
  const inTerminal = (words, env) =>
    home.run("sh", ["-c", `echo y | script -qec '"${process.execPath}" "${CLI}" accept ${A} ${words}' /dev/null`], env).code;
  expect([inTerminal("--yes", { CLAUDECODE: "1" }), inTerminal("", { CLAUDECODE: "1", AI_AGENT: "claude" })]).toEqual([2, 2]);
  expect(home.read(A)).toBe(DRAFT[A]);
  expect(inTerminal("", { CLAUDECODE: "1" })).toBe(0);
  expect(home.read(A)).toContain("status: accepted");
});

it("treats a command as the agent's at a pi that an agent started, as the CLI does", async () => {
  const [home, other] = [await makeHome(DRAFT), makeRepository()];
  const env = { AI_AGENT: "1" };
  const refusal = home.cli("link", "shop", other.root, env);
  const inPi = await printPi(home, `/brain:link shop ${other.root}`, { env });
  expect([refusal.code, inPi.code, other.has(".pi")]).toEqual([2, 2, false]);
  expect(refusal.err).toContain(inPi.err.trim());

  const pi = await startPi(home, { env });
  pi.answers = [true];
  expect(await pi.command(`/brain:accept ${A}`)).toContain("nobody to ask");
  expect(home.read(A)).toBe(DRAFT[A]);
});
