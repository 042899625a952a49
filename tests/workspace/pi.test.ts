import { expect, test } from "vitest";
import { registerView } from "../../extensions/pi-brain/pi/workspace/register.ts";
import { Folder, makeHome } from "../support/home.ts";
import { printPi, startPi } from "../support/pi.ts";
import { signIn } from "../support/web-api.ts";

const addressIn = (text) => /http:\S+/.exec(text)[0];

const listing = async (url) => (await (await signIn(url)).get("listing")).body;

test("/brain:view tells only the person its token, outlives a new session, and stops with pi", async () => {
  const sessions = new Folder();
  const pi = await startPi(await makeHome(), { args: ["--session-dir", sessions.root] });
  await pi.prompt("Hello.", "Hi.");
  const url = addressIn(await pi.command("/brain:view --no-open"));
  expect(await listing(url)).toMatchObject({ title: "Kilnworks", readOnly: false });
  const shell = await pi.tool("bash", { command: "env" });
  await pi.send({ type: "new_session" });
  expect(addressIn(await pi.command("/brain:view --no-open"))).toBe(url);
  expect((await listing(url)).title).toBe("Kilnworks");

  await pi.stop();
  expect(pi.child.signalCode).toBeNull();
  expect(Object.keys(sessions.snapshot())).not.toEqual([]);
  expect(JSON.stringify([pi.model.requests, sessions.snapshot(), shell])).not.toContain(url.slice(-64));
  await expect(fetch(url)).rejects.toThrow();
});

test("a pi that an agent's shell started serves read-only", async () => {
  const pi = await startPi(await makeHome(), { env: { AI_AGENT: "pi", PI_SESSION_ID: "outer" } });
  expect((await listing(addressIn(await pi.command("/brain:view --no-open")))).readOnly).toBe(true);
  expect(await pi.command("/brain:view tui")).toContain("needs pi's terminal interface");
});

test("an argument is offered until it is typed out, since an offer takes the Enter", () => {
  const commands = [];
  registerView({ pi: { on() {}, registerCommand: (_name, options) => commands.push(options) } });
  const [command] = commands;
  expect(command.getArgumentCompletions("t")).toMatchObject([{ value: "tui" }]);
  expect(command.getArgumentCompletions("tui")).toEqual([]);
});

test("without an interface there is no token to leak, only the way forward", async () => {
  const { all } = await printPi(await makeHome(), "/brain:view --no-open", { args: ["--mode", "json"] });
  expect(all).toContain("Run `pi-brain view`");
  expect(all).not.toContain("token=");
});
