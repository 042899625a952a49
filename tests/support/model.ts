import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";

/** A reply that calls a tool. Several in an array are one parallel batch. */
export const call = (name, input = {}) => ({ name, input });

/** The text of a request's message, whichever shape it has. */
export const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/**
 * A scripted model behind the OpenAI protocol, on loopback. A reply is a text, a `call`, an array of calls, `{ status }` for
 * an HTTP error, or a function of the request that gives one. When `replies` run out, `otherwise` answers.
 */
export class ScriptedModel {
  requests = [];
  replies = [];
  otherwise = "Done.";
  #calls = 0;
  #server = createServer(async (incoming, response) => {
    const request = JSON.parse(await readAll(incoming));
    this.requests.push(request);
    const next = this.replies.shift() ?? this.otherwise;
    const reply = typeof next === "function" ? await next(request) : next;
    if (reply.status)
      return response
        .writeHead(reply.status, reply.headers)
        .end(JSON.stringify({ error: { message: reply.message ?? "Scripted failure" } }));
    const toolCall = ({ name, input }, index) => ({
      index,
      id: `call_${++this.#calls}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    });
    const delta = typeof reply === "string" ? { content: reply } : { tool_calls: [reply].flat().map(toolCall) };
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: delta.tool_calls ? "tool_calls" : "stop" }],
        usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
      },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  });

  /** Starts serving, and makes it the default model (`scripted/main`, beside `scripted/small`) of a pi settings folder. */
  async start(agentFolder, settings = {}) {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const provider = {
      baseUrl: `http://127.0.0.1:${this.#server.address().port}/v1`,
      api: "openai-completions",
      apiKey: "none",
      models: [{ id: "main" }, { id: "small" }],
    };
    mkdirSync(agentFolder, { recursive: true });
    writeFileSync(join(agentFolder, "models.json"), JSON.stringify({ providers: { scripted: provider } }));
    writeFileSync(
      join(agentFolder, "settings.json"),
      JSON.stringify({ defaultProvider: "scripted", defaultModel: "main", retry: { enabled: false }, ...settings }),
    );
    return this;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }
}
