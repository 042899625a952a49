import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { appendToNote, finalizeNote, formatNote } from "../../extensions/pi-brain/core/notes/note.ts";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { check } from "../support/seeded.ts";

const pieces = fc.constantFrom("\n", "\r\n", "\r", "---\n", "# ", "```", "> ", "## Original words", "source: human", "$&", " ");
const text = fc.array(fc.oneof(pieces, fc.string({ unit: "grapheme" }))).map((parts) => parts.join(""));
const noteOf = (body, title = "Title", source = "human") =>
  formatNote({ title, body, tags: [title], source, created: "2031-04-09", updated: "2031-04-09" });

describe("a note", () => {
  it("keeps its source, whatever its title and text", async () => {
    await check(fc.property(text, text, (title, body) => parsePage(noteOf(body, title, "agent")).fields.source === "agent"));
  });

  it("keeps the person's words, and quotes every line that the agent adds", async () => {
    await check(
      fc.property(text, text, (words, added) => {
        const note = noteOf(words);
        const below = parsePage(note).body.replace(/^\s*# Title.*\n/, "");
        const addition = { text: added, source: "agent", now: new Date() };
        const finalized = finalizeNote(note, addition);
        expect(finalized.endsWith(below)).toBe(true);
        const appended = parsePage(appendToNote(note, addition)).body;
        expect(appended.startsWith(parsePage(note).body)).toBe(true);
        const newLines = appended
          .slice(parsePage(note).body.length)
          .trim()
          .split(/\r\n?|\n/);
        expect(newLines.filter((line) => !line.startsWith(">"))).toEqual([]);
      }),
    );
  });
});
