import * as fc from "fast-check";
import { expect, it } from "vitest";
import { addItem, itemId, openItems, parseInbox, resolveItem, resolveItems } from "../../extensions/pi-brain/core/inbox/items.ts";
import { Folder } from "../support/home.ts";
import { check, soup } from "../support/seeded.ts";

const AWKWARD = soup(
  "\n",
  "### x (2031-01-01)",
  "## Archived 2031",
  "- **resolved:** no",
  "- **kind:** y",
  " <!--abc000-->",
  "```",
  "  ",
  "$&",
  "\u2028",
);

it("gives back any notes whole, and resolving one inserts a single line", async () => {
  const notes = fc.array(
    AWKWARD.map((note) => note.trim()).filter((note) => note !== "" && !note.includes("\r")),
    { minLength: 1, maxLength: 4 },
  );
  await check(
    fc.property(notes, fc.constantFrom("\n", "\r\n"), (summaries, lineEnd) => {
      const items = summaries.map((summary, index) => ({
        id: itemId(summary, `abc00${index}`),
        date: "2031-04-09",
        kind: "task",
        scope: "shop",
        summary,
      }));
      const text = items.reduce((inbox, item) => addItem(item).amend(inbox), `# Inbox${lineEnd}`);
      expect(openItems(text)).toEqual(items);
      const resolved = resolveItem(items[0].id, "2031-04-10", "Done\nwell").amend(text);
      expect(openItems(resolved)).toEqual(items.slice(1));
      expect(resolved.replace(`- **resolved:** 2031-04-10: Done well${lineEnd}`, "")).toBe(text);
    }),
    1000,
  );
});

it("reads the existing tool's inbox, and items typed by hand", () => {
  const item = (summary) => `### same (2026-03-04)\n\n- **kind:** task\n- **scope:** shop\n- **summary:** ${summary}\n`;
  const text = `# Inbox\n## Archived 2026-01-01\n- **old** — done\n${item("First\n\n## A heading in it")}${item("Second")}### Call the clay shop`;
  expect(openItems(text).map(({ id, summary }) => [id, summary])).toEqual([
    ["same", "First\n\n## A heading in it"],
    ["same-2", "Second"],
    ["call-the-clay-shop", "Call the clay shop"],
  ]);
  const resolved = ["same", "call-the-clay-shop"].reduce((inbox, id) => resolveItem(id, "2031-04-10").amend(inbox), text);
  expect(openItems(resolved).map(({ id }) => id)).toEqual(["same-2"]);
});

it("can resolve every item of any text", async () => {
  await check(
    fc.property(soup("\n### ", "a", "a-2", "\n", "\r\n", "(1)", "- **summary:** ", "- **resolved:** "), (text) => {
      const resolved = parseInbox(text).reduce((inbox, { id }) => resolveItem(id, "2031-04-10").amend(inbox), text);
      expect(openItems(resolved)).toEqual([]);
    }),
    1000,
  );
});

it("keeps an item closed, and the others whole, when a squashed branch is merged again", async () => {
  const folder = new Folder();
  const note = (tag, lines) => ({ id: itemId("Note", tag), date: "2031-04-09", kind: "task", scope: "shop", summary: lines });
  const notes = (side) =>
    fc
      .array(fc.constantFrom("One", "One\nTwo", "A\nB\nC\nD\nE"), { maxLength: 3 })
      .map((texts) => texts.map((text, index) => note(`${side}0000${index}`, text)));
  const closing = fc.subarray([0, 1, 2]);
  await check(
    fc.property(notes("s"), notes("m"), notes("b"), closing, closing, (squashed, onMain, onBranch, byMain, byBranch) => {
      const idsAt = (places) => places.flatMap((place) => squashed[place]?.id ?? []);
      const side = (later, places) =>
        resolveItems(idsAt(places), "2031-04-10").amend(
          [...squashed, ...later].reduce((text, item) => addItem(item).amend(text), "# Inbox\n"),
        );
      folder.write({ base: "# Inbox\n", ours: side(onMain, byMain), theirs: side(onBranch, byBranch) });
      const merged = folder.git("merge-file", "-p", "--union", "ours", "base", "theirs");
      const closed = idsAt([...byMain, ...byBranch]);
      const byId = (a, b) => a.id.localeCompare(b.id);
      const open = [...squashed, ...onMain, ...onBranch].filter(({ id }) => !closed.includes(id));
      expect(openItems(merged).sort(byId)).toEqual(open.sort(byId));
      expect(
        openItems(
          resolveItems(
            open.map(({ id }) => id),
            "2031-04-11",
          ).amend(merged),
        ),
      ).toEqual([]);
    }),
  );
});
