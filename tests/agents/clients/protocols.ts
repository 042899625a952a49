// What each maker's API streams for one scripted reply: a text, or `{ name, input }` for a tool call.
const sse = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");

function anthropic(reply, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = reply.name
    ? [
        { type: "tool_use", id, name: reply.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: reply },
      ];
  return sse([
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: reply.name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function responses(reply, id) {
  const item = !reply.name
    ? { type: "message", role: "assistant", id, content: [{ type: "output_text", text: reply }] }
    : typeof reply.input === "string"
      ? { type: "custom_tool_call", call_id: id, name: reply.name, input: reply.input }
      : {
          type: "function_call",
          call_id: id,
          name: reply.name,
          namespace: reply.namespace,
          arguments: JSON.stringify(reply.input),
        };
  return sse([
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ]);
}

function gemini(reply) {
  const part = reply.name ? { functionCall: { name: reply.name, args: reply.input } } : { text: reply };
  return sse([{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]);
}

/** By a part of the request's path. */
export const PROTOCOLS = { "/v1/messages?": anthropic, "/responses": responses, ":streamGenerateContent": gemini };
