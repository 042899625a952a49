import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { describePage } from "../../extensions/pi-brain/core/catalog/describe.ts";
import { samplePaths } from "../../extensions/pi-brain/core/rules/examples.ts";
import { toRule } from "../../extensions/pi-brain/core/rules/rules.ts";
import { accept } from "../../extensions/pi-brain/operations/approval/accept.ts";
import { Gates } from "../../extensions/pi-brain/operations/gates/gates.ts";
import { PACKAGE, person } from "../support/home.ts";
import { RULE, sharedProject } from "./support.ts";

const manual = readFileSync(join(PACKAGE, "docs/recipes.md"), "utf8");
const recipes = [...manual.matchAll(/^## (.*)\n[\s\S]*?```yaml\n([\s\S]*?)```/gm)].map(([, title, keys]) => [title, keys]);
const { home, repository, attempt } = await sharedProject({ "db/migrations/001-orders.sql": "" });

it.each(recipes)("%s: is approved, and catches its first bad example in a real change", async (title, keys) => {
  home.write({
    [RULE]: `---\nkind: constraint\nstatus: draft\nconfidence: low\n${keys}---\n\n# ${title}\n\n## Statement\n\n${title}.\n`,
  });
  await accept(home.context({ person: person() }), { paths: [RULE] });
  const sealed = home.read(RULE);
  const rule = toRule(describePage(RULE, sealed));
  const [bad] = parse(keys).examples.bad;
  if (rule.commands.length > 0) {
    const gates = Object.assign(new Gates(), { home: { root: home.root } });
    expect(await gates.beforeCommand(repository.context({ actor: "agent" }), "1", bad)).toContain(RULE);
    return;
  }
  const [path] = samplePaths(rule);
  const change = rule.checks[0].kind.readsText
    ? { [path]: path.endsWith(".go") ? `package a\nfunc f() { ${bad} }\n` : bad }
    : { [bad]: "Changed" };
  expect((await attempt(sealed, change, { strict: true })).problems).toMatchObject([
    { path: Object.keys(change)[0], rule: RULE },
  ]);
});
