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

it("says where a capture was redacted, and keeps it as it is only for a person", async () => {
  const home = await makeHome();
  const line = Number(/inbox\.md:(\d+).*--keep-secrets/s.exec(home.cli("capture", "The password is: Tr0ub4dor3").out)[1]);
  expect(home.read("wiki/_state/inbox.md").split("\n")[line - 1]).toContain("[REDACTED]");
  expect(JSON.stringify(home.snapshot())).not.toMatch(/tr0ub4dor3/i);
  const keep = ["capture", "--keep-secrets", "password: sw0rdfish"];
  expect(home.cli(...keep, { AI_AGENT: "pi" }).err).toContain("Only a person");
  home.cli(...keep);
  home.cli("capture", "Fire slowly");
  expect(home.read("wiki/_state/inbox.md")).toContain("password: sw0rdfish");
});

it.each([
  [["new", "adr", "shop", "Logins", "--body"]],
  [["note", "add", "Logins", "--scope", "shop"]],
  [["note", "append", "Access", "--scope", "shop"]],
])("lets a person keep the text of %j", async (command) => {
  const home = await makeHome({ "wiki/shop/notes/access.md": page("Access", "Who may enter.", { kind: "note" }) });
  const holdsIt = () => JSON.stringify(home.snapshot()).includes("Tr0ub4dor3");
  expect(home.cli(...command, "password: Tr0ub4dor3").out).toMatch(/\.md:\d+.*--keep-secrets/s);
  const keep = [...command, "password: Tr0ub4dor3", "--keep-secrets"];
  expect(home.cli(...keep, { AI_AGENT: "pi" }).err).toContain("Only a person");
  expect(holdsIt()).toBe(false);
  home.cli(...keep);
  expect(holdsIt()).toBe(true);
});
