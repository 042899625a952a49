import type { Actor } from "../actor.ts";
import { ParseError, tryParse } from "../errors.ts";
import { MEMORY_FILES, memoryPath } from "../notes/memory.ts";
import { PERSONAL_SCOPE, sourceOf } from "../notes/note.ts";
import type { Entry } from "../pages/entry.ts";
import { setFields } from "../pages/frontmatter.ts";
import { placeOf } from "../pages/paths.ts";
import { wordOf } from "../yaml/values.ts";
import type { Verdict } from "./home-write.ts";

function isNote({ path, kind }: Pick<Entry, "path" | "kind">): boolean {
  return kind === "note" || placeOf(path).shelf === "notes";
}

/** Keeps `source` true when an agent writes a page with its own file tools. `text` is the page as `next` describes it. */
export function judgeNoteWrite(old: Entry | undefined, next: Entry, text: string, actor: Actor): Verdict {
  if (MEMORY_FILES.some((file) => memoryPath(file) === next.path.toLowerCase()))
    return { action: "block", reason: "Use brain_memory, which dates each entry and keeps what it replaces." };
  if (![old, next].some((page) => page && isNote(page))) return { action: "allow", text };
  // In the personal brain, a note that names no source is the person's. In a team's home it could be anyone's.
  const unnamed = placeOf(next.path).scope.toLowerCase() === PERSONAL_SCOPE ? "human" : "";
  const before = old && (wordOf(old.fields, "source") || unnamed);
  if (before === "human") {
    return {
      action: "block",
      reason: `${next.path} is a person's own note. Use brain_note with append or finalize, which keeps their words and marks yours.`,
    };
  }
  const claimed = wordOf(next.fields, "source") || unnamed;
  const source = before || sourceOf(actor);
  if (claimed === source || (claimed === "" && !before)) return { action: "allow", text };
  const corrected = tryParse(() => setFields(text, { source }));
  if (corrected instanceof ParseError)
    return { action: "block", reason: `Line ${corrected.line}: ${corrected.message} Mend the header, or use brain_note.` };
  return { action: "allow", text: corrected, note: `Saved with \`source: ${source}\`: a note's source is who wrote it.` };
}
