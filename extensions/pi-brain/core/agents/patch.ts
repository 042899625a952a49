import { BrainError } from "../errors.ts";
import { plainText, withLineEndsOf } from "../text.ts";
import type { FileWrite } from "./calls.ts";

const FILE_HEADER = /^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)$/m;
const MOVE = /^\s*\*\*\* Move to: (.+)$/m;

/** The files that a patch in Codex's format writes. A deleted file is written empty. */
export function writesOfPatch(patch: string): FileWrite[] {
  const [, ...parts] = plainText(patch)
    .replace(/\s*\*\*\* End Patch[^*]*$/, "")
    .split(FILE_HEADER);
  if (parts.length === 0) throw new BrainError("The patch names no file.");
  return Array.from({ length: parts.length / 3 }, (_, index) => parts.slice(index * 3)).flatMap(
    ([action, name = "", section = ""]): FileWrite[] => {
      const file = name.trim();
      const body = section.replace(/^\n|\n$/g, "");
      const removal = { file, result: () => "" };
      if (action === "Delete") return [removal];
      if (action === "Add") return [{ file, result: () => `${body.replace(/^\+/gm, "")}\n` }];
      const result: FileWrite["result"] = (read) => patched(file, read(file) ?? "", body);
      const target = MOVE.exec(body)?.[1]?.trim();
      return target ? [removal, { file: target, result }] : [{ file, result }];
    },
  );
}

function patched(file: string, text: string, body: string): string {
  const lines = plainText(text).replace(/\n$/, "").split("\n");
  let from = 0;
  const find = (wanted: readonly string[], start: number): number => {
    const matches = [(line = "") => line, (line = "") => line.trim()].map((fold) =>
      lines.findIndex((_, at) => at >= start && wanted.every((line, offset) => fold(lines[at + offset]) === fold(line))),
    );
    const at = matches.find((index) => index !== -1);
    if (at === undefined) throw new BrainError(`${file} does not hold "${wanted[0]}" as given. Read it, and quote it exactly.`);
    return at;
  };
  for (const hunk of body.split(/\n(?=@@)/)) {
    const anchor = /^@@ (.*\S)/.exec(hunk)?.[1];
    if (anchor) from = find([anchor], from) + 1;
    const changes = hunk
      .trimEnd()
      .split("\n")
      .filter((line) => !/^(?:@@|\*\*\* |$)/.test(line) || line === "");
    const side = (other: string): string[] => changes.filter((line) => !line.startsWith(other)).map((line) => line.slice(1));
    const [old, next] = [side("+"), side("-")];
    const start = hunk.includes("\n*** End of File") ? lines.length - old.length : from;
    const at = old.length === 0 ? lines.length : find(old, start);
    lines.splice(at, old.length, ...next);
    if (old.length > 0) from = at + next.length;
  }
  return withLineEndsOf(text, `${lines.join("\n")}\n`);
}
