import { fenced } from "../markdown/write.ts";
import { clip, firstLines } from "../text.ts";
import { formatStructure } from "./overview.ts";
import type { Structure } from "./structure.ts";

const MAX_LISTED = 60;
const MAX_TREE_LINES = 300;
const MAX_README = 20_000;

/** What a home keeps of a repository: how it is laid out and what its README says, but none of its code. */
export function formatSnapshot(structure: Structure, paths: readonly string[], readme: string): string {
  const tree = new Set(paths.map((path) => /^[^/]*\/[^/]*\//.exec(path)?.[0] ?? path));
  return [
    "## Structure",
    fenced(formatStructure(structure, MAX_LISTED).join("\n"), "text"),
    "## Tree",
    fenced(firstLines([...tree].sort(), MAX_TREE_LINES).join("\n"), "text"),
    ...(readme.trim() ? ["## README", fenced(clip(readme.replaceAll("\r\n", "\n").trim(), MAX_README), "markdown")] : []),
  ].join("\n\n");
}
