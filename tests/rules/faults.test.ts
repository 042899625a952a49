import { describe, expect, it } from "vitest";
import { accept } from "../../extensions/pi-brain/operations/approval/accept.ts";
import { review } from "../../extensions/pi-brain/operations/approval/review.ts";
import { sync } from "../../extensions/pi-brain/operations/sync/sync.ts";
import { constraint, person } from "../support/home.ts";
import { RULE, sharedProject, typed } from "./support.ts";

const GOOD = constraint("No floats", { globs: ["src/**"], forbid: ["parseFloat"] });
const FORBIDDEN = { "src/a.ts": "parseFloat(1)\n" };

const project = await sharedProject({ "src/ui/old.tsx": "console.log(1);\n\nconsole.log(2);\n", "src/db/a.ts": "" });

describe("a rule that cannot be read", () => {
  it.each([
    ["a colon in a value", GOOD.replace("kind:", "title: Money: no floats\nkind:"), 0],
    ["UTF-16", Buffer.from(`\uFEFF${GOOD}`, "utf16le"), 0],
    ["lines that end in CR", GOOD.replaceAll("\n", "\r"), 0],
    ["a conflict in the seal", GOOD.replace(/ {2}by: .*\n/, "<<<<<<< HEAD\n$&=======\n  by: Other\n>>>>>>> theirs\n"), 0],
    ["a conflict in the status", GOOD.replace("status: active\n", "<<<<<<< HEAD\nstatus: retired\n=======\n$&>>>>>>> b\n"), 0],
    ["a slip in the status", GOOD.replace("active", "actve"), 0],
    ["a slip in the kind", GOOD.replace("constraint", "constriant"), 0],
    ["a broken pattern list", GOOD.replace(/forbid:.*?parseFloat\]?/s, "forbid: [parseFloat"), 1],
    ["a pattern with lookahead", GOOD.replace("parseFloat", "parseFloat(?!x)"), 1],
    ["a header that is cut short", GOOD.slice(0, 50), 1],
    ["text above the header", `Note\n${GOOD}`, 0],
    ["nothing in it", "", 1],
  ])("still stops the change, with %s", async (name, text, exitForOthers) => {
    expect(await project.attempt(text, FORBIDDEN)).toMatchObject({ code: 1, text: expect.stringContaining(RULE) });
    const others = await project.attempt(text, { "src/b.ts": "let b;" });
    expect(others.code).toBe(exitForOthers);
    expect(others.text).toMatch(
      name.startsWith("a slip") ? /changed after it was approved|No problems/ : new RegExp(`Mend ${RULE}:\\d+: `),
    );
    if (!name.startsWith("a slip"))
      expect((await review(project.home.context())).data.pages).toMatchObject([{ path: RULE, kind: "constraint" }]);
  });

  it("stops nothing if it is a draft, or a note on that shelf", async () => {
    for (const text of [typed("title: a: b\nforbid: [parseFloat"), "# Ideas\n\nNo parseFloat?\n"])
      expect((await project.attempt(text, FORBIDDEN)).problems).toEqual([]);
  });

  it("does not end a review", async () => {
    project.home.write({ [RULE]: Buffer.from(`\uFEFF${GOOD}`, "utf16le") });
    expect((await review(project.home.context({ person: person() }))).text).toContain("UTF-8");
  });
});

describe("a rule that cannot match", () => {
  const approve = (header, asked = person()) => {
    project.home.write({ [RULE]: typed(header) });
    return accept(project.home.context({ person: asked }), { paths: [RULE] }).then(() => asked.shown.join());
  };
  const synced = async () => (await sync(project.home.context(), {})).data.problems.filter(({ path }) => path === RULE);

  it.each([
    ["globs: [src/**]\nforbids: [parseFloat]", "Write `forbid`"],
    ["paths: [src/**]\nforbid: [parseFloat]", "Write `globs`"],
    ["forbid-code: ['parseFloat($$$)']", "Write `forbid_code`"],
    ["scope: shopp\nforbid: [parseFloat]", 'no scope "shopp"'],
    ["forbid: [parseFloat]\nexclude: [test]", "after a `!`"],
    ["forbid_code: ['parseFloat(']", "not a whole piece of code"],
    ["forbid_regex: [parseFloat]", "Write `forbid`"],
    ["globs: ['src/*.ts|tsx']\nforbid: [parseFloat]", "not a glob"],
    ["forbid_code: ['parseFloat(...)']", "`...` matches only itself"],
    ["forbid: [TODO: x]", "single quotes"],
    ["globs: [src/**]\nfrozen: [src]", "`true` or `false`"],
    ["globs: ['src/+(a|b).ts']\nforbid: [parseFloat]", "not a glob"],
    ["forbid: [parseFloat]\nexamples: {bad: [parseInt(1)]}", "lets its bad example `parseInt(1)` through"],
    ["forbid: [parseFloat]\nexamples: {good: ['// parseFloat']}", "stops its good example"],
    ["forbid: [parseFloat]\nexamples: [parseFloat]", "two lists"],
    ["forbid_code: ['parseFloat($X)']\nexamples: {good: ['f(']}", "not whole code"],
  ])("%j is refused, is reported by sync, and holds if it was sealed before", async (header, fix) => {
    await expect(approve(header)).rejects.toThrow(fix);
    expect(await synced()).toContainEqual(expect.objectContaining({ severity: "error", message: expect.stringContaining(fix) }));
    expect((await project.attempt(typed(header, "active"), FORBIDDEN)).code).toBe(1);
  });

  it.each([
    ["rules:\n  - forbid: [parseFloat]", "not read under `rules`"],
    ["forbidden_words: [parseFloat]", "Write `forbid`, "],
    ["forbid_code: ['parseFloat($value)']", "`$value` matches only itself"],
    ["forbid_imports: ['!lodash']", "only exceptions"],
  ])("%j is refused, and is reported by sync", async (header, fix) => {
    await expect(approve(header)).rejects.toThrow(fix);
    expect(await synced()).toContainEqual(expect.objectContaining({ severity: "error", message: expect.stringContaining(fix) }));
  });

  it.each([
    "globs: |\n  lib\n  src\nforbid: |\n  parseInt\n  parseFloat",
    "globs: [‘src/**’]\nforbid: [“parseFloat”]",
    "globs: src/**; lib/**\nforbid: ['/PARSEfloat/gi']",
    "forbid: ['/\\bparseFloat\\b/']",
    "forbid_code: ['parseFloat($X);']",
    "globs: lib/**, src/**\nforbid: [parseFloat]",
    "globs: ['!**/*.test.ts']\nforbid: [parseFloat]",
    'forbid: ["\\bparseFloat\\b"]',
    "scope: Shop\nforbid: [parseFloat]",
    "forbid_code: ['parseFloat($X)']\nexamples:\n  bad: return parseFloat(a)\n  good: ['// parseFloat(a)', 'parseInt(a)']",
  ])("%j works as it was meant", async (header) => {
    await approve(header);
    expect((await project.attempt(project.home.read(RULE), FORBIDDEN)).problems).toMatchObject([
      { path: "src/a.ts", severity: "error" },
    ]);
  });

  it.each([
    ['forbid: ["\\t"]', /adds text matching \/\t\//],
    ["forbid: [/eval/, 'exit(1)', '\\\\bgoto']", /slashes too.*its parentheses.*a backslash/s],
    ["commands: rm -rf, git push", /is one pattern/],
    ["globs: ['!src/ui', src/ui/old.tsx, src/db]\nforbid: [a]", /leaves out all of `src\/ui\/old.tsx`/],
    ["globs: [.pi]\nforbid_code: ['a()']", /reads none of the languages/],
    [
      "forbid_imports: [src/dbb/**, src/db/a, lodash/fp]",
      /0 violations\.\nWarning: The glob `src\/dbb\/\*\*` matches no file[^`]*$/,
    ],
    ["category: other", /is prose.*stops nothing/],
    ["globs: ['*.tsx']\nforbid: [a]", /covers 0 files.*`\*\.tsx` matches no file today\. Write `\*\*\/\*\.tsx`/s],
    [
      "globs: [src]\nforbid_code: ['console.log($$$)']",
      /will stop:\n- in src, a change that adds code.*2 files today, with 2 violations.*old\.tsx:3/s,
    ],
    ["globs: [src/db]\nfrozen: yes\nseverity: should", /will warn of.*deletes a committed file.*covers 1 file today/s],
    ["commands: [deploy]\nexamples: {bad: [make deploy], good: [make]}", /shell command.*\/deploy\//],
    [
      "globs: [src/ui]\nforbid_imports: [src/db]\nexamples: {bad: ['import \"../db/a\"'], good: ['import \"./a\"']}",
      /import of `src\/db`.*0 violations/s,
    ],
    ["globs: ['**/*.go']\nforbid_code: ['fmt.Println($$$)']\nexamples: {bad: ['fmt.Println(1)']}", /adds code matching/],
  ])("the dialog for %j says what it will do", async (header, words) => {
    expect(await approve(header)).toMatch(words);
  });

  it("warns in sync of a glob that matches nothing", async () => {
    await approve("globs: ['*.tsx', src]\nforbid: [a]");
    expect(await synced()).toMatchObject([{ severity: "warning", line: 5, message: expect.stringContaining("*.tsx") }]);
  });
});
