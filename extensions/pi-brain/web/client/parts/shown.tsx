import type { JSX } from "preact";
import { printable } from "../../../core/text.ts";

/** A line of advice. A constraint's name and severity lead, and its path and gist recede. */
function noteOf(line: string, warnings: readonly string[]): JSX.Element {
  const [, name, rest] = /^- (\w+: .*?) (\(wiki\/.*)/.exec(line) ?? [];
  return (
    <p key={line} class={warnings.includes(line) || line.startsWith("Warning: ") ? "warning" : ""}>
      <strong>{name}</strong> {rest ?? line}
    </p>
  );
}

interface Props {
  text: string;
  /** It is all one diff, with no file's name above it. */
  isDiff?: boolean | undefined;
  /** The lines of advice that are warnings. */
  warnings?: readonly string[] | undefined;
}

/** A page or a diff as plain text, in which nothing can hide. Lines of one sort share an element. */
export function Shown({ text, isDiff, warnings = [] }: Props): JSX.Element {
  const runs: { sort: string; lines: string[] }[] = [];
  let part: "notes" | "whole" | "diff" = isDiff ? "diff" : "notes";
  for (const line of printable(text).split("\n")) {
    const isFile = /^(?:---|===) wiki\//.test(line);
    if (isFile) part = line.startsWith("-") ? "diff" : "whole";
    // Every line of a diff has a sign, so an empty one ends it.
    else if (part === "diff" && line === "") part = "notes";
    if (part === "notes" && line === "") continue;
    const inDiff = { "+": "added", "-": "removed", "@": "hunk" }[line[0] ?? ""];
    const sort = isFile ? "file" : part === "diff" ? (inDiff ?? part) : part;
    const shown = isFile ? line.slice(4) : line;
    if (runs.at(-1)?.sort === sort) runs.at(-1)?.lines.push(shown);
    else runs.push({ sort, lines: [shown] });
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it.
    <div class="shown" tabIndex={0}>
      {runs.map(({ sort, lines }, index) => (
        <div key={index} class={sort} tabIndex={sort === "notes" ? 0 : undefined}>
          {sort === "notes" ? lines.map((line) => noteOf(line, warnings)) : lines.join("\n")}
        </div>
      ))}
    </div>
  );
}
