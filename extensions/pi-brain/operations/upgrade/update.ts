import { formatDiff } from "../../core/diff.ts";
import type { Edit } from "../../core/edits.ts";
import { inFile } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { withReminders } from "../../core/reminders/setting.ts";
import { count, joinLines } from "../../core/text.ts";
import { mergeUpdate } from "../../core/upgrade/merge.ts";
import { setYamlKeys } from "../../core/yaml/write.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { packageVersion } from "../../store/home/resources.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, optionalHome, requirePerson } from "../context.ts";
import { addMissingRules, RULE_FILES, readGiven, rememberGiven, scaffoldFiles } from "../home/scaffold.ts";
import { updatePackage } from "./package.ts";

interface Differences {
  /** What can be applied without losing a line of the person's. */
  edits: Edit[];
  /** From the person's text to the package's, where the two cannot be merged. */
  kept: Edit[];
  /** The package's text of each file that follows it once the edits are applied. */
  given: Map<string, string>;
}

export async function update(context: Context, input: { version?: string; apply?: boolean }): Promise<Outcome> {
  const home = optionalHome(context);
  const installed = await updatePackage(context, input.version);
  if (!installed) return declined();
  const version = packageVersion();
  const report = (text: string, data: object = {}): Outcome => ({
    text: joinLines(installed.text, text),
    data: { version, updated: installed.changed, ...data },
    ...(installed.changed && { reloads: true }),
  });
  if (!home) return report("");

  const { edits, kept, given } = differencesOf(home, version);
  const data = { differs: edits.map(({ path }) => path), kept: kept.map(({ path }) => path), applied: false };
  const keptText = kept.map(
    (edit) => `${edit.path} has edits of yours, and is kept. The package's differs like this:\n${formatDiff(edit)}`,
  );
  if (edits.length === 0) return report(joinLines("The home's scaffold has nothing to update.", keptText), data);
  const shown = joinLines(edits.map(formatDiff), keptText);
  const files = count(edits.length, "scaffold file");
  if (!input.apply)
    return report(
      joinLines(`${files} would change:`, shown, "Nothing in the home was changed. To apply this, update with --apply."),
      data,
    );
  if (!(await requirePerson(context, "Changing the home's scaffold").confirm(`Update ${files}?`, shown)))
    return { ...report("The person said no, so the home was left as it is.", data), exitCode: 2 };

  await applyChanges(home, [...edits, rememberGiven(given), logLine(context.now(), `update: scaffold v${version}`)]);
  return report(joinLines(`Updated ${data.differs.join(", ")}.`, keptText), { ...data, applied: true });
}

function differencesOf(home: Home, version: string): Differences {
  const earlier = readGiven(home);
  const differences: Differences = { edits: [], kept: [], given: new Map() };
  for (const [path, offered] of scaffoldFiles(home, readConfig(home).org)) {
    const before = readHomeFile(home, path);
    const isRules = RULE_FILES.includes(path);
    let after: string | undefined = offered;
    if (before !== undefined)
      after = isRules ? addMissingRules(path, offered).amend(before) : mergeUpdate(earlier.get(path), offered, before);
    if (after === undefined) differences.kept.push({ path, before, after: offered });
    else if (after !== before) differences.edits.push({ path, before, after });
    if (after !== undefined && !isRules) differences.given.set(path, offered);
  }
  const before = readHomeFile(home, CONFIG);
  const after = before && inFile(CONFIG, () => setYamlKeys(withReminders(before), { template_version: `v${version}` }));
  if (after !== before) differences.edits.push({ path: CONFIG, before, after });
  return differences;
}
