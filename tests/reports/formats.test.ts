import { rmSync } from "node:fs";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv";
import addFormats from "ajv-formats";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { describePage } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { plain } from "../../extensions/pi-brain/core/reports/markdown.ts";
import { weakenings } from "../../extensions/pi-brain/core/rules/weakening.ts";
import { checkIn } from "../rules/support.ts";
import { repositoryWithHome } from "../support/enforcement.ts";
import { approved, constraint } from "../support/home.ts";
import { check, soup } from "../support/seeded.ts";

const render = (text) => new MarkdownIt({ html: true, linkify: true }).render(text);

describe("a pull request", () => {
  const PATH = "src/a, b: 100% [x](y)\n::error::<i>.ts";
  const TITLE = "No <img src=x> | **floats** for @everyone {0}";
  const repository = repositoryWithHome({
    "wiki/shop/constraints/floats.md": constraint(TITLE, { globs: ["src/**"], forbid: ["parseFloat|`"] }),
    "wiki/shop/constraints/lowered.md": constraint("Lowered", { forbid: ["eval"] }),
    "wiki/shop/constraints/gone.md": constraint("Gone", { forbid: ["goto"] }),
    "wiki/shop/adrs/cents.md": approved("Use cents", "## Decision\n\nMoney is whole cents.", { applies_to: ["src/**"] }),
  });
  rmSync(repository.path("brain/wiki/shop/constraints/gone.md"));
  repository.write({
    [PATH]: "\nparseFloat(1)",
    "brain/wiki/shop/constraints/lowered.md": constraint("Lowered", { forbid: ["eval"], severity: "may" }),
  });
  repository.git("add", "-A");
  repository.git("commit", "-qnm", "Work");
  const formatted = async (format) => {
    const { code, text } = await checkIn(repository, { base: "HEAD~1", format });
    expect(code).toBe(1);
    return text;
  };

  it("gets one annotation a problem", async () => {
    const lines = (await formatted("github")).split("\n");
    expect(lines[0]).toMatch(
      /^::error file=src\/a%2C b%3A 100%25 \[x\]\(y\)%0A%3A%3Aerror%3A%3A<i>\.ts,line=2,title=[^:]*::The change adds/,
    );
    expect(lines.slice(1, -1).every((line) => line.startsWith("::warning file=brain/wiki/shop/constraints/"))).toBe(true);
  });

  it("gets SARIF that passes its schema", async () => {
    const log = JSON.parse(await formatted("sarif"));
    const { id, $schema, ...draft7 } = schema;
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(draft7);
    expect([validate(log), validate.errors]).toEqual([true, null]);
    const [{ results, tool }] = log.runs;
    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    expect([decodeURIComponent(artifactLocation.uri), region.startLine]).toEqual([PATH, 2]);
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe("wiki/shop/constraints/floats.md");
  });

  it("gets a summary in which users' text stays text", async () => {
    const summary = await formatted("markdown");
    expect(summary).toMatch(/weakens, retires or deletes\n\n.*"Gone" is deleted.*\n.*"Lowered" is lowered from must to may/);
    expect(summary).toMatch(/### Decisions that it touches\n\n- \*\*Use cents\*\*.*Money is whole cents/);
    expect(render(summary)).not.toMatch(/<(?:img|a|i|em|table)\b|<strong>floats| @everyone/);
    expect(await formatted()).toContain("lowered from must to may");
  });
});

it("makes no markup of any text", async () => {
  const text = soup(
    "`",
    "``",
    "<b>",
    "*",
    "_",
    "[a](b)",
    "![a]",
    "\\",
    "|",
    "\n# ",
    "@a",
    "http://a.b",
    "&lt;",
    " ",
    "~~",
    "1. ",
  );
  await check(
    fc.property(text, (one) => !/<(?!\/?(?:code|p)>)/.test(render(`a ${plain(one)}`))),
    1000,
  );
});

const RULE = { globs: ["src/**", "lib/*.ts"], forbid: ["a", "b"], changes_with: ["CHANGELOG.md"], commands: ["rm"] };
it.each([
  [{ status: "retired" }, "its status is retired"],
  [{ severity: "should" }, "from must to should"],
  [{ scope: "billing" }, "applies in billing"],
  [{ globs: ["src/*", "lib/*.ts"] }, "no longer covers all of `src/**`"],
  [{ globs: [...RULE.globs, "!src/old"] }, "now leaves out `!src/old`"],
  [{ forbid: ["a"] }, "`b`"],
  [{ changes_with: [] }, "drops `changes_with`"],
  [{ changes_with: ["CHANGELOG.md", "**"] }, "also met by a change to `**`"],
  [{ commands: [] }, "`rm`"],
  [{ globs: ["src", "lib/**"], forbid: ["b", "a", "c"], frozen: true }, undefined],
])("tells whether %j weakens a rule", (change, how) => {
  const [before, after] = [RULE, { ...RULE, ...change }].map((fields) =>
    describePage("wiki/shop/constraints/a.md", constraint("A", fields)),
  );
  expect(weakenings([{ before, after }]).map((found) => found.how)).toEqual(how ? [expect.stringContaining(how)] : []);
});
