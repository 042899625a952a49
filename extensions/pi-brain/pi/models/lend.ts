import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Call } from "../../core/models/messages.ts";
import type { Session } from "../session/session.ts";
import { openModel } from "./model.ts";

/** Runs child agents for the CLI that started this pi. The other end is `BorrowedModel`. */
export function lendModel(session: Session, ctx: ExtensionContext): void {
  const model = openModel(session, ctx);
  const runs = new Map<number, AbortController>();
  const send = (answer: Answer): unknown => process.connected && process.send?.(answer);
  // The CLI stores the results, so this pi has nothing to wait for when it is told to end.
  model.close();

  process.on("message", async (call: Call) => {
    const { id } = call;
    if (call.type === "abort") return runs.get(id)?.abort();
    if (call.type === "choose") return send({ id, type: "chosen", choice: await model.choose(call.wanted) });
    const stop = new AbortController();
    runs.set(id, stop);
    const reply = await model.run(call.request, stop.signal, (step, tokens) => send({ id, type: "step", step, tokens }));
    runs.delete(id);
    return send({ id, type: "reply", reply });
  });
  send({ id: 0, type: "ready" });
}
