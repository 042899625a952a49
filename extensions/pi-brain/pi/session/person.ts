import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { printable } from "../../core/text.ts";
import type { Person } from "../../operations/context.ts";
import { showDecision } from "./decision-view.ts";

const YES = "Yes";

/** The person at pi: a scrollable view in the terminal, and plain dialogs over RPC. */
export function personAt({ ui, mode }: ExtensionContext, signal?: AbortSignal): Person {
  const options = signal ? { signal } : {};
  const chooseInView = (title: string, choices: readonly string[], body: string): Promise<string | undefined> =>
    showDecision(ui, { title: printable(title), body: printable(body), choices }, signal);
  return {
    // "No" comes first, so that an Enter typed ahead approves nothing.
    confirm: async (title, body) =>
      mode === "tui" ? (await chooseInView(title, ["No", YES], body)) === YES : ui.confirm(title, body, options),
    choose: (title, choices, body) =>
      mode === "tui" && body
        ? chooseInView(title, choices, body)
        : ui.select(body ? `${title}\n\n${body}` : title, [...choices], options),
    input: (title, placeholder) => ui.input(title, placeholder, options),
    edit: (title, text) => ui.editor(title, text),
  };
}
