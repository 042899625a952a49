import { spawn } from "node:child_process";
import { onTestFinished } from "vitest";
import { Folder, PACKAGE, PI } from "./home.ts";
import { ScriptedModel } from "./model.ts";
import { Pi } from "./rpc.ts";

async function scriptedModel(settings) {
  const agentFolder = new Folder().root;
  const model = await new ScriptedModel().start(agentFolder, settings);
  onTestFinished(() => model.close());
  return { model, env: { PI_CODING_AGENT_DIR: agentFolder } };
}

/** Real pi in print mode, with nobody to ask: `{ code, out, err, all, model }`. */
export async function printPi(folder, prompt, { replies = [], env = {}, args = [], settings = {} } = {}) {
  const scripted = await scriptedModel(settings);
  scripted.model.replies = replies;
  const result = await folder.runAsync(process.execPath, [PI, "--no-session", "-e", PACKAGE, ...args, "-p", prompt], {
    ...scripted.env,
    ...env,
  });
  return { ...result, model: scripted.model };
}

/** Real pi in RPC mode with this package and a scripted model. It stops when the test ends. */
export async function startPi(folder, { env = {}, args = ["--no-session"], settings = {} } = {}) {
  const scripted = await scriptedModel(settings);
  const child = spawn(process.execPath, [PI, "--mode", "rpc", "-e", PACKAGE, ...args], {
    cwd: folder.root,
    env: { ...process.env, ...scripted.env, ...env },
  });
  const pi = new Pi(child, scripted.model);
  onTestFinished(() => pi.stop());
  await pi.send({ type: "get_state" });
  return pi;
}
