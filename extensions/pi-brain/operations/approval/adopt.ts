import { join } from "node:path";
import { describePage } from "../../core/catalog/describe.ts";
import { inFile } from "../../core/errors.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { count } from "../../core/text.ts";
import { setYamlKeys } from "../../core/yaml/write.ts";
import { grant } from "../../store/approval/grants.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { planScaffold, RULE_FILES } from "../home/scaffold.ts";
import { decide, type Proposal } from "./plan.ts";

async function proposeAdoption(home: Home): Promise<Proposal> {
  const unsealed = await withCatalog(home, (catalog) => catalog.summaries({ seal: ["missing", "broken"] }));
  const updates = unsealed.map(({ path }) => {
    const text = readHomeFile(home, path) ?? "";
    return { path, before: text, after: text, approves: true };
  });
  const lines = updates.map(({ path, before }) => {
    const { status, title, seal } = describePage(path, before);
    return `${path} [${status}${seal === "broken" ? ", changed since it was sealed" : ""}] ${title}`;
  });
  return {
    title: `Seal ${count(updates.length, "page")} as approved by you, and require seals from now on?`,
    notes: lines,
    listed: true,
    via: "adoption",
    updates,
    extra: [
      { path: CONFIG, amend: (text = "") => inFile(CONFIG, () => setYamlKeys(text, { approvals: "required" })) },
      ...planScaffold(home, readConfig(home).org).filter(({ path }) => RULE_FILES.includes(path)),
      // An older home often has a constraint on these files, and this yes covers their change.
      ...(await grant([CONFIG, ...RULE_FILES].map((path) => join(home.root, path)))),
    ],
    log: [`adopt: sealed ${count(updates.length, "page")}`],
  };
}

export async function adopt(context: Context): Promise<Outcome> {
  const home = requireHome(context);
  if (readConfig(home).approvals === "required" && (await proposeAdoption(home)).updates.length === 0) {
    return { text: "Every approved page is sealed, and seals are required. Nothing was changed.", data: { sealed: [] } };
  }
  const made = await decide(context, home, () => proposeAdoption(home));
  if (!made) return declined();
  return {
    text: `Sealed ${count(made.updates.length, "page")}, and set \`approvals: required\`.`,
    data: { sealed: made.updates.map(({ path }) => path) },
  };
}
