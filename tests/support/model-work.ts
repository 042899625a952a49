import { onTestFinished } from "vitest";
import { Folder } from "./home.ts";
import { ScriptedModel, textOf } from "./model.ts";

export const systemOf = (request) => textOf(request.messages[0]);
export const promptOf = (request) => textOf(request.messages.find(({ role }) => role === "user"));
export const toolsOf = (request) => (request.tools ?? []).map((tool) => tool.function.name);
export const resultsOf = (request) => request.messages.filter(({ role }) => role === "tool").map(textOf);
export const personaOf = (request) => /^You are ([\w-]+)\./.exec(systemOf(request))?.[1] ?? "synthesis";

/** A reply that never comes. */
export const hang = () => new Promise(() => {});

/** A reply that comes when `release` is called. */
export function held() {
  const { promise, resolve } = Promise.withResolvers();
  return { reply: () => promise, release: resolve };
}

/** A scripted model for the CLI's own pi, and the environment that leads to it. */
export async function modelForCli(settings) {
  const agent = new Folder();
  const model = await new ScriptedModel().start(agent.root, settings);
  onTestFinished(() => model.close());
  return { model, agent, env: { PI_CODING_AGENT_DIR: agent.root } };
}

export function configure(home, lines) {
  return home.write({ "brain.config.yml": `${home.read("brain.config.yml")}\n${lines}\n` });
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** All that pi has shown the person. */
export const shownBy = (pi) =>
  pi.events
    .filter(({ method }) => method === "notify")
    .map(({ message }) => message)
    .join("\n");
