import { logLine } from "../../core/home/log.ts";
import { formatUsage } from "../../core/models/run.ts";
import { INBOX, INDEX, placeOf } from "../../core/pages/paths.ts";
import { isSecretFile } from "../../core/secrets/files.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import { isAutonomous } from "../../store/autonomy/switch.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, resolvePath } from "../../store/disk/files.ts";
import { type Home, personalFolder } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { trustInForce } from "../../store/tasks/trust.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { readOpenItems } from "../inbox/items.ts";
import { unshared } from "../models/reach.ts";
import { withRunner } from "../models/runner.ts";
import { agreeOnTrust } from "../tasks/trust.ts";
import { runAssignment } from "../tasks/worker.ts";

/** The digest of each page and source by its path, and each open inbox item by its id. Suggestions are left out. */
export type Snapshot = Map<string, string>;

const itemsOf = (home: Home): [string, string][] => readOpenItems(home).map(({ id }) => [`inbox item ${id}`, ""]);

export async function takeSnapshot(home: Home): Promise<Snapshot> {
  const files = await withCatalog(home, (catalog) => catalog.entries({ type: ["page", "source"] }));
  const known = files.filter(({ path }) => path !== INDEX && path !== INBOX && !placeOf(path).suggestion);
  return new Map([...known.map(({ path, digest }): [string, string] => [path, digest]), ...itemsOf(home)]);
}

/** The refinement is told to read what it is given, and what it writes goes to the team. An inbox item has no digest. */
async function withoutPrivate(context: Context, home: Home, changes: [string, string][]): Promise<[string, string][]> {
  const files = new Map(changes.filter(([, digest]) => digest).map(([name]) => [name, resolvePath(home.root, name)]));
  const closed = await unshared(context, [...files.values()]);
  const personal = personalFolder(context.env);
  const isPrivate = (file: string | undefined): boolean =>
    file !== undefined &&
    (closed.has(file) || isSecretFile(file) || (personal !== home.root && pathWithin(personal, file) !== undefined));
  return changes.filter(([name]) => !isPrivate(files.get(name)));
}

/**
 * Autonomy's one run over what is new since `baseline`, which it then brings up to date. `edited` is the code that the agent changed.
 * The outcome's text is empty if there is nothing to say.
 */
export async function refine(context: Context, baseline: Snapshot, edited: Snapshot): Promise<Outcome> {
  const home = requireHome(context);
  const quiet = { text: "", data: {} };
  if (!isAutonomous(home)) return quiet;
  const changed = [...(await takeSnapshot(home)), ...edited].filter(([name, digest]) => baseline.get(name) !== digest);
  const changes = await withoutPrivate(context, home, changed);
  if (changes.length === 0 || context.signal?.aborted) return quiet;
  await agreeOnTrust(context, home);
  const trust = trustInForce(home, "refine");
  if (trust === "blocked") return quiet;
  const description = joinLines(
    "These are new or changed:",
    firstLines(
      changes.map(([name]) => `- ${name}`),
      40,
    ),
  );
  // Items that this run adds to the inbox must not trigger another run.
  const settle = (): void => {
    for (const [name, digest] of [...changes, ...itemsOf(home)]) baseline.set(name, digest);
  };
  if (trust === "ask" && !(await context.person?.confirm("Refine the brain in the background?", description))) {
    settle();
    return quiet;
  }

  const scope = (await findRepositories(home, context.cwd, context.env)).scope ?? "org";
  return withRunner(context, home, async (runner) => {
    context.progress?.("refining");
    const { text, error, usage } = await runAssignment(
      context,
      home,
      runner,
      { operation: "refine", scope, description },
      { name: "refinement" },
    );
    // The person interrupted the run, so its changes are kept for the next one.
    if (error && runner.signal.aborted && !runner.halted) return quiet;
    settle();
    await applyChanges(home, [logLine(context.now(), `refinement: ${error ? "failed" : "done"}, ${formatUsage(usage)}`)]);
    if (error) return { text: `The refinement failed. ${error}`, data: {}, exitCode: 2 };
    return trust === "silent" ? quiet : { text: `Refined in the background: ${formatUsage(usage)}.\n${text}`, data: {} };
  });
}
