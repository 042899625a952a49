import { BrainError } from "../../extensions/pi-brain/core/errors.ts";
import { clip, oneLine, printable } from "../../extensions/pi-brain/core/text.ts";
import type { Person } from "../../extensions/pi-brain/operations/context.ts";

const { isatty } = process.getBuiltinModule("node:tty");

/** git gives a hook no input, but leaves it the terminal to write to. */
export const isAtTerminal = (): boolean => isatty(0) || isatty(2);

let showsProgress = false;

export function showProgress(text: string): void {
  if (!process.stderr.isTTY) return;
  showsProgress = true;
  process.stderr.write(`\r\x1b[K${clip(oneLine(text), (process.stderr.columns || 80) - 1)}`);
}

export function clearProgress(): void {
  if (showsProgress) process.stderr.write("\r\x1b[K");
  showsProgress = false;
}

/** Questions go to stderr, so that `--json` stays clean. Ctrl+C and Ctrl+D dismiss them. */
async function prompt(question: string, body = ""): Promise<string | undefined> {
  clearProgress();
  const { createInterface } = await import("node:readline");
  if (body) console.error(`${printable(body)}\n`);
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | undefined>((resolve) => {
    reader.once("close", () => resolve(undefined)).question(printable(question), resolve);
  });
  reader.close();
  return answer?.trim();
}

/** The person at the terminal, if there is one. */
export function terminalPerson(): Person | undefined {
  if (!isatty(0)) return undefined;
  return {
    confirm: async (title, body) => /^y(?:es)?$/i.test((await prompt(`${title} [y/N] `, body)) ?? ""),
    async choose(title, options, body) {
      const menu = options.map((option, index) => `  ${index + 1}. ${option}`).join("\n");
      return options[Number(await prompt("Number: ", [body, title, menu].filter(Boolean).join("\n"))) - 1];
    },
    input: (title) => prompt(`${title}: `),
    edit: async (_title, text) => (await import("./editor.ts")).editInEditor(text),
  };
}

/** `--yes`: a person who has said yes in advance, and can answer nothing else. */
export function consentingPerson(): Person {
  const refuse = (title: string): never => {
    throw new BrainError(`--yes cannot answer "${title}". Run the command in a terminal, without it.`);
  };
  return { isScript: true, confirm: async () => true, choose: refuse, input: refuse, edit: refuse };
}
