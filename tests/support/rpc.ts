import { EventEmitter, once } from "node:events";
import { textOf } from "./model.ts";

/** A running `pi --mode rpc`, and the person at it. */
export class Pi extends EventEmitter {
  /** Everything that pi sent. */
  events = [];
  /** The dialogs that it opened. */
  dialogs = [];
  /** The person's next answers: a boolean, a text (for a menu, part of the option), or a function of the dialog. With none left they cancel. */
  answers = [];
  stderr = "";
  #sent = 0;

  constructor(child, model) {
    super();
    Object.assign(this, { child, model, exited: once(child, "close") });
    let buffered = "";
    child.stderr.on("data", (chunk) => {
      this.stderr += chunk;
    });
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      const lines = (buffered + chunk).split("\n");
      buffered = lines.pop();
      for (const line of lines) this.#receive(JSON.parse(line));
    });
  }

  async #receive(event) {
    this.events.push(event);
    if (event.type === "extension_error") throw new Error(`The extension failed: ${JSON.stringify(event)}`);
    this.emit(event.type === "response" ? event.id : event.type, event);
    if (event.type !== "extension_ui_request" || !["confirm", "select", "input", "editor"].includes(event.method)) return;
    this.dialogs.push(event);
    const next = this.answers.shift();
    const answer = typeof next === "function" ? await next(event) : next;
    const value =
      event.options?.find((option) => option === answer) ?? event.options?.find((option) => option.includes(answer)) ?? answer;
    const reply = answer === undefined ? { cancelled: true } : typeof answer === "boolean" ? { confirmed: answer } : { value };
    this.child.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id: event.id, ...reply })}\n`);
  }

  async #next(name) {
    const died = this.exited.then(() => Promise.reject(new Error(`pi exited: ${this.stderr}`)));
    return (await Promise.race([once(this, name), died]))[0];
  }

  /** Sends an RPC command, and gives its response. */
  send(command) {
    const id = `request-${++this.#sent}`;
    this.child.stdin.write(`${JSON.stringify({ id, ...command })}\n`);
    return this.#next(id);
  }

  /** Sends a prompt, lets the model give `replies`, and returns each tool's `{ name, text, isError }` once the run has settled. */
  async prompt(message, ...replies) {
    const from = this.events.length;
    this.model.replies = replies;
    await Promise.all([this.#next("agent_settled"), this.send({ type: "prompt", message })]);
    const results = this.events
      .slice(from)
      .filter((event) => event.type === "message_end" && event.message.role === "toolResult");
    return results.map(({ message: result }) => ({ name: result.toolName, text: textOf(result), isError: result.isError }));
  }

  /** Has the model make one tool call, and gives its result. */
  async tool(name, input = {}) {
    return (await this.prompt("Go on.", { name, input }))[0];
  }

  /** Runs a slash command that starts no turn, and gives what it showed. */
  async command(line) {
    const from = this.events.length;
    await this.send({ type: "prompt", message: line });
    return this.events
      .slice(from)
      .filter(({ method }) => method === "notify")
      .map(({ message }) => message)
      .join("\n");
  }

  /** The latest text of a status line. */
  status(key) {
    return this.events.findLast((event) => event.method === "setStatus" && event.statusKey === key)?.statusText;
  }

  /** The names of the tools in the model's latest request. */
  get tools() {
    return this.model.requests.at(-1).tools.map((tool) => tool.function.name);
  }

  async stop() {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 10_000);
    await this.exited;
    clearTimeout(timer);
  }
}
