import { expect, it } from "vitest";
import { describeFile } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { flag, parseConfig } from "../../extensions/pi-brain/core/home/config.ts";
import { linkTo } from "../../extensions/pi-brain/core/markdown/write.ts";
import { readConfig } from "../../extensions/pi-brain/store/home/config.ts";
import { Folder, page } from "../support/home.ts";

const read = (text, path = "wiki/a.md") => describeFile(path, Buffer.from(text)).entry;

it.each([
  ["---\nkind:note\nstatus: draft\n---\n", 2, "no space follows the colon"],
  ["---\nkind: note\nstatus:\u00A0draft\nconfidence: low\n---\n", 3, "no-break"],
  ["---\nkind：note\n---\n", 2, "full-width"],
  ["---\nkind: note\nrelated:\n\t- a\n---\n", 4, "tab"],
  ["---\nkind: note\nkind: adr\n---\n", 3, "Keep one"],
  ["---\nkind: note\n\n# Title\n", 1, "never closed"],
  ["---\rkind: note\r---\r", 1, "CR alone"],
])("names the slip in %j", (text, line, cause) => {
  expect(read(text).problems).toMatchObject([{ line, severity: "error", message: expect.stringContaining(cause) }]);
});

it("reports an inbox whose items cannot be told apart", () => {
  expect(read("# Inbox\r### a\r", "wiki/_state/inbox.md").problems[0].message).toContain("CR alone");
});

it("finds the title below a comment of several lines", () => {
  expect(read(page("Kiln").replace("# Kiln", "<!--\nFill this in.\n-->\n# Kiln")).title).toBe("Kiln");
});

it("reads a list typed with commas, and warns about a switch that is neither on nor off", () => {
  const config = parseConfig("active_repos: shop, kiln\nintent_first: flase\ninject_context: Yes\n", "org");
  expect([config.activeRepos, flag(config, "intent_first", true), flag(config, "inject_context", false)]).toEqual([
    ["shop", "kiln"],
    true,
    true,
  ]);
  expect(config.problems).toMatchObject([{ line: 2, severity: "warning" }]);
});

it.each([
  ["utf16le", "error"],
  ["latin1", "warning"],
])("says that a config in %s is not UTF-8", (encoding, severity) => {
  const home = new Folder().write({ "brain.config.yml": Buffer.from("org: Töpferei\n", encoding) });
  expect(readConfig(home).problems).toMatchObject([{ severity, message: expect.stringContaining("UTF-8") }]);
});

it.each([
  ["Use `pg_dump` *now*", "Use `pg_dump` \\*now\\*"],
  ["`a](b)` and `<i>` and `", "\\`a\\](b)\\` and \\`\\<i\\>\\` and \\`"],
])("lists the title %j", (title, label) => {
  expect(linkTo("wiki/index.md", { path: "wiki/a.md", title })).toBe(`[${label}](a.md)`);
});
