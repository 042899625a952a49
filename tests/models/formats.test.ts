import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ParseError, tryParse } from "../../extensions/pi-brain/core/errors.ts";
import { parseConfig } from "../../extensions/pi-brain/core/home/config.ts";
import { headingsOf } from "../../extensions/pi-brain/core/markdown/headings.ts";
import { parsePersona } from "../../extensions/pi-brain/core/personas/persona.ts";
import { addContribution } from "../../extensions/pi-brain/core/personas/rfc.ts";
import { firstPart, parseConversation } from "../../extensions/pi-brain/core/scans/conversation.ts";
import { parseTask, trustOf } from "../../extensions/pi-brain/core/tasks/task.ts";
import { page } from "../support/home.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const asWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), SEEDED);

describe("an RFC", () => {
  const rfc = page("Cache", "## Contributions\n\n## Related", { kind: "rfc" });
  const add = (to, text) => addContribution(to, { date: "2031-04-09", author: "human", text });

  it("keeps any text whole, and its own headings", () => {
    const pieces = fc.constantFrom(
      "```",
      "~~~",
      "\n",
      "\n\n",
      "## Related",
      "### x",
      "# End",
      "---",
      "===",
      "$&",
      "> ",
      "- ",
      "    ",
      "a",
    );
    holds(fc.array(pieces), (parts) => {
      const text = `${parts.join("")}.`.trim();
      const after = add(add(rfc, text), text);
      expect(after.split(text).length).toBeGreaterThan(2);
      const headings = headingsOf(after).filter(({ level }) => level <= 3);
      expect(headings.map((heading) => heading.text)).toEqual([
        "Cache",
        "Contributions",
        ...Array(2).fill("2031-04-09 — human"),
        "Related",
      ]);
    });
  });

  it("keeps its line ends, and gains the section if it has none", () => {
    expect(add(asWindows(rfc), "One\nTwo")).toBe(asWindows(add(rfc, "One\nTwo")));
    expect(add("# Bare", "One")).toBe("# Bare\n\n## Contributions\n\n### 2031-04-09 — human\n\nOne\n");
  });
});

describe("a persona", () => {
  it("reads the same however it was saved, and tells no tools from the default", () => {
    const clean = parsePersona("p", "---\ntools: [read, ls]\nmodel: a/b\n---\nVoice");
    expect(parsePersona("p", asWindows("---\nTools: Read, ls\nModel: a/b\n---\nVoice\n"))).toEqual(clean);
    expect([parsePersona("p", "Voice").tools, parsePersona("p", "---\ntools: []\n---\n").tools]).toEqual([undefined, []]);
  });
});

describe("a task", () => {
  it("is either refused or within limits, whatever its file holds", () => {
    const fields = fc.dictionary(
      fc.constantFrom("maxAttempts", "attempts", "worker", "usage", "description", "scope"),
      fc.jsonValue(),
    );
    const text = fc.oneof(
      fc.string(),
      fc.json(),
      fields.map((some) => asWindows(JSON.stringify({ operation: "Agent", ...some }))),
    );
    holds(text, (file) => {
      const task = tryParse(() => parseTask(file, "a", "pending"));
      if (task instanceof ParseError) return;
      expect([task.maxAttempts >= 1 && task.maxAttempts <= 10, task.attempts >= 0, typeof task.description]).toEqual([
        true,
        true,
        "string",
      ]);
    });
  });

  it("must ask when its trust is misspelt or the config is broken", () => {
    const trust = (config) => trustOf(parseConfig(config, "org"), "agent");
    expect(["org: a", "autonomy_trust.agent: blokked", "org: [", "autonomy_trust: blocked"].map(trust)).toEqual([
      "notify",
      "ask",
      "ask",
      "blocked",
    ]);
  });
});

describe("a conversation", () => {
  const file = (...entries) => [{ type: "session", id: "s" }, ...entries].map((entry) => JSON.stringify(entry)).join("\n");
  const said = (content, more = {}) => ({ type: "message", message: { role: "user", content }, ...more });

  it("parses whatever its entries hold, loops included", () => {
    const id = fc.constantFrom("a", "b", "c", null, 1);
    const type = fc.constantFrom("message", "context_edit", "branch_summary", "session_info");
    const message = fc.oneof(fc.jsonValue(), fc.record({ role: fc.constant("user"), content: fc.jsonValue() }));
    holds(fc.array(fc.record({ type, id, parentId: id, targetId: id, message, replacement: fc.jsonValue() })), (entries) => {
      expect(parseConversation(file(...entries))?.transcript ?? "Person: ").toContain("Person: ");
    });
  });

  it("reads the format without ids, and leaves out what was edited away", () => {
    expect(parseConversation(asWindows(file(said("One"), said("Two")))).transcript).toBe("Person: One\n\nPerson: Two\n\n");
    const removal = { type: "context_edit", id: "c", parentId: "b", targetId: "a", replacement: null };
    expect(parseConversation(file(said("One", { id: "a" }), said("Two", { id: "b", parentId: "a" }), removal)).title).toBe("Two");
  });

  it("is cut into parts that fit and tear no character", () => {
    holds(fc.tuple(fc.string({ unit: "binary", minLength: 1 }), fc.integer({ min: 4, max: 20 })), ([text, bytes]) => {
      const part = firstPart(text, bytes);
      expect([text.startsWith(part), part.isWellFormed(), part !== "", Buffer.byteLength(part) <= bytes]).not.toContain(false);
    });
  });
});
