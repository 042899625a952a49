import { expect, it } from "vitest";
import { statedRules } from "../../extensions/pi-brain/core/import/stated-rules.ts";
import { parsePage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { planRules } from "../../extensions/pi-brain/operations/import/rules.ts";
import { staleOriginals } from "../../extensions/pi-brain/operations/import/stale.ts";
import { withCatalog } from "../../extensions/pi-brain/store/catalog/open.ts";
import { applyChanges } from "../../extensions/pi-brain/store/write/apply.ts";
import { makeHome, makeRepository } from "../support/home.ts";

const AGENTS = `# Shop

This file tells agents what they must know. The shop sells mugs.

## Layout

- \`src/cart\`: the cart

## Conventions

- Prices are whole cents.
- **Never** edit \`db/schema.sql\` by hand. It is generated.

## Don't

- Mock the database

\`\`\`sh
# always run this
\`\`\`

<!-- pi-brain:rules -->
- Never use moment.
<!-- /pi-brain:rules -->
`;

it.each([
  [
    "AGENTS.md",
    AGENTS,
    [
      "11 should Prices are whole cents ",
      "12 must Never edit `db/schema.sql` by hand db/schema.sql",
      "16 must Don't: Mock the database ",
    ],
  ],
  ["web/CLAUDE.md", "The site is static. Prefer CSS to scripts.\n", ["1 should Prefer CSS to scripts web/**"]],
  [
    ".cursor/rules/a.mdc",
    "---\nglobs: *.tsx, src/**/*.{js,ts}\n---\nUse named exports.\n",
    ["4 should Use named exports **/*.tsx,src/**/*.{js,ts}"],
  ],
  [
    ".github/instructions/a.instructions.md",
    '---\napplyTo: "api/**"\n---\n1. Handlers must:\n   - log\n   - retry\n',
    ["4 must Handlers must api/**"],
  ],
])("finds the rules in %s, with their lines and paths", (path, text, expected) => {
  const found = (written) => statedRules(path, written, () => true);
  expect(found(text).map(({ line, severity, title, globs }) => `${line} ${severity} ${title} ${globs}`)).toEqual(expected);
  expect(found(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(found(text));
});

it("drafts each rule once, and sees when the files gain one", async () => {
  const files = { "AGENTS.md": AGENTS, "CLAUDE.md": AGENTS, "db/schema.sql": "" };
  const [home, repository] = [await makeHome(), makeRepository(files)];
  const plan = () => planRules(home.context(), home, repository.root, Object.keys(files), "shop");
  const stale = async () =>
    staleOriginals(repository.root, await withCatalog(home, (catalog) => catalog.entries({ scope: "shop" })));
  const { drafts, changes } = await plan();
  await applyChanges(home, changes);
  expect(drafts.map(({ from }) => from)).toEqual(["AGENTS.md:11", "AGENTS.md:12", "AGENTS.md:16"]);
  expect(parsePage(home.read(drafts[1].path)).fields).toMatchObject({
    kind: "constraint",
    status: "draft",
    applies_to: ["db/schema.sql"],
  });
  expect(home.json("sync").problems).toEqual([]);

  repository.write({ "AGENTS.md": `Welcome.\n\n${AGENTS}` });
  expect([await plan(), await stale()]).toMatchObject([
    { drafts: [], unchanged: 3 },
    { changed: [], added: [] },
  ]);
  repository.write({ "AGENTS.md": `Always fire slowly.\n\n${AGENTS}`, ".cursor/rules/new.mdc": "Never guess.\n" });
  expect(await stale()).toEqual({ changed: ["AGENTS.md"], added: [".cursor/rules/new.mdc"] });
});
