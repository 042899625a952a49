import * as fc from "fast-check";
import picomatch from "picomatch";
import { expect, it } from "vitest";
import { globMatcher } from "../../extensions/pi-brain/core/rules/globs.ts";
import { matches } from "../../extensions/pi-brain/core/rules/patterns.ts";
import { check } from "../support/seeded.ts";

it.each([
  ["src/**, lib/**", "lib/a.ts", "test/a.ts"],
  ["src/** lib/**", "lib/a.ts", "test/a.ts"],
  ["src/**/*.{ts,tsx}, lib/*", "src/a/b.tsx", "lib/a/b.ts"],
  ["**/migrations/", "app/migrations/1.sql", "app/migrations.ts"],
  ["packages/*/src", "packages/a/src/b/c.ts", "packages/a/test/c.ts"],
  ["packages/*/", "packages/a/b.ts", "other/a/b.ts"],
  ["app/[...slug]/*.ts", "app/[...slug]/page.ts", "app/s/page.ts"],
  ["app/[[...slug]]/*.ts", "app/[[...slug]]/page.ts", "app/slug/page.ts"],
  ["app/[user-id]/**", "app/[user-id]/a.ts", "app/u/a.ts"],
  ["app/\\[id\\]/*", "app/[id]/a.ts", "app/id/a.ts"],
  ["src/*.[jt]s", "src/a.js", "src/a.cs"],
  ["src/**.ts", "src/a/b.ts", "src/a/b.js"],
  ["db/{1..12}.sql", "db/11.sql", "db/13.sql"],
  ["{{name}}/**", "{{name}}/a", "other/a"],
  ["My Docs/*.md", "My Docs/a.md", "Docs/a.md"],
  ["**/*a*a*a*a*a*a*a*a*a*a*b", `x/${"a".repeat(250)}b`, `x/${"a".repeat(250)}`],
  [`${"**/a/".repeat(12)}b*`, `${"a/".repeat(200)}b`, `${"a/".repeat(200)}c`],
])("%s holds what its author meant", (glob, inside, outside) => {
  expect([inside, outside].map(globMatcher([glob]))).toEqual([true, false]);
});

it("agrees with picomatch on plain globs", async () => {
  const name = (...pieces) => fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(""));
  const wild = name("a", "b", "a*", "*b", "?").filter((text) => !text.includes("**"));
  const glob = fc
    .tuple(fc.array(fc.oneof(wild, fc.constant("**")), { maxLength: 4 }), wild)
    .map(([folders, last]) => [...folders, `${last}*`.replace("**", "*")].join("/"));
  const path = fc.array(name("a", "b"), { minLength: 1, maxLength: 5 }).map((names) => names.join("/"));
  await check(
    fc.property(glob, path, (one, other) => globMatcher([one])(other) === picomatch(one, { dot: true })(other)),
    2000,
  );
});

it("rules a text out by a pattern's plain start only where the pattern would", async () => {
  const pieces = ["a", "b", "\\.", "?", "*", "+", "{0}", "|", "\\b", "^", "(a)", " ", "\\d", "[ab]", "."];
  const pattern = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((parts) => parts.join(""));
  const text = fc.string({ unit: fc.constantFrom(..."ab. 1"), maxLength: 6 });
  const isValid = (source) => !/(?:^|[|^*+?}]|\\b)[*+?{]/.test(source);
  await check(
    fc.property(pattern.filter(isValid), text, (one, other) => matches(one, other) === new RegExp(one, "m").test(other)),
    2000,
  );
});
