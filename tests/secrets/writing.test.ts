import { expect, it } from "vitest";
import { applyChanges } from "../../extensions/pi-brain/store/write/apply.ts";
import { makeHome, page } from "../support/home.ts";

it("redacts a row that is added under a table's Password heading, and says where", async () => {
  const [path, before] = ["wiki/shop/notes/access.md", page("Access", "| User | Password |\n|---|---|\n| ash | [REDACTED] |")];
  const home = await makeHome({ [path]: before });
  const { redacted } = await applyChanges(home, [{ path, before, after: `${before}| oak | swordfish |\n` }]);
  expect(redacted).toEqual([{ path, line: before.split("\n").length }]);
  expect(home.read(path)).toBe(`${before}| oak | [REDACTED] |\n`);
});
