import { join, relative } from "node:path";
import { HOSTS, type HostName } from "../../core/agents/hosts.ts";
import { settingsOf } from "../../core/agents/settings.ts";
import { formatDiff } from "../../core/diff.ts";
import { BrainError } from "../../core/errors.ts";
import { joinLines } from "../../core/text.ts";
import { recordProgram } from "../../store/commits/hook.ts";
import { readText, realPath } from "../../store/disk/files.ts";
import { repositoryRoot } from "../../store/git/repository.ts";
import { findHome } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type Replacement, replaceFiles } from "../../store/write/code.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";
import { planExport, planExportRemoval } from "../instructions/export.ts";

export const ALL_HOSTS: readonly HostName[] = ["claude", "codex", "gemini"];

type Changed = Outcome<{ files: string[] }>;

export async function installAgents(context: Context, input: { host?: HostName; rules?: boolean }): Promise<Outcome> {
  const [home, top] = [requireHome(context), await repositoryAt(context)];
  if (findHome(top, context.env)?.root !== home.root)
    throw new BrainError(`${top} does not point at this home, so the hooks would not find it. Run \`pi-brain link\` here first.`);
  const person = requirePerson(context, "Setting up other agents");
  const hosts = input.host ? [input.host] : ALL_HOSTS;
  const settings = planSettings(top, hosts, true);
  const question = `Give ${titlesOf(hosts)} the brain's hooks and tools in this repository?`;
  if (settings.length > 0 && !(await person.confirm(question, diffsOf(top, settings)))) return declined();
  const installed = await setUpAgents(top, hosts, settings);

  const { roots, project = top } = await findRepositories(home, context.cwd, context.env);
  const root = roots.find(({ folder }) => folder === project);
  const exported = root && (input.rules || !person.isScript) ? await planExport(home, root) : [];
  const offer = "Also write the constraints into AGENTS.md and rule files? Whoever can read the code can then read them.";
  if (exported.length === 0 || !(await person.confirm(offer, diffsOf(top, exported)))) return installed;
  const files = write(top, exported);
  const text = joinLines(installed.text, `Wrote the constraints into ${files.join(", ")}. \`sync\` keeps them current.`);
  return { text, data: { files: [...installed.data.files, ...files] } };
}

/** Sets the hosts up, once the person has agreed to. */
export async function setUpAgents(top: string, hosts = ALL_HOSTS, settings = planSettings(top, hosts, true)): Promise<Changed> {
  await recordProgram(top);
  const files = write(top, settings);
  const text = joinLines(
    files.length > 0 ? `Set up ${titlesOf(hosts)}. Commit ${files.join(", ")}.` : `Already set up: ${titlesOf(hosts)}.`,
    hosts.map((name) => `- In ${HOSTS[name].title}, ${HOSTS[name].trust}.`),
  );
  return { text, data: { files } };
}

/** With no host named, the exported constraints go too. */
export async function removeAgents(context: Context, { host }: { host?: HostName }): Promise<Outcome> {
  const top = await repositoryAt(context);
  const hosts = host ? [host] : ALL_HOSTS;
  const changes = [...planSettings(top, hosts, false), ...(host ? [] : planExportRemoval(top))];
  if (changes.length === 0)
    return { text: `Nothing of pi-brain's is in the settings of ${titlesOf(hosts)}.`, data: { files: [] } };
  const person = requirePerson(context, "Removing other agents' hooks");
  if (!(await person.confirm(`Take the brain out of ${titlesOf(hosts)}?`, diffsOf(top, changes)))) return declined();
  const files = write(top, changes);
  return { text: `Took the brain out of ${files.join(", ")}.`, data: { files } };
}

async function repositoryAt({ cwd }: Context): Promise<string> {
  const top = await repositoryRoot(cwd);
  if (!top) throw new BrainError(`${cwd} is not in a git repository. Run this in the repository that the agents work on.`);
  return realPath(top);
}

export function planSettings(top: string, hosts: readonly HostName[], isWanted: boolean): Replacement[] {
  const settings = Map.groupBy(
    hosts.flatMap((name) => settingsOf(name, isWanted)),
    ({ path }) => path,
  );
  return [...settings].flatMap(([path, changes]) => {
    const file = join(top, path);
    const before = readText(file);
    try {
      const after = changes.reduce((text, { change }) => change(text), before ?? "");
      return after === (before ?? "") ? [] : [{ file, before, after: after || undefined }];
    } catch (error) {
      throw error instanceof BrainError ? new BrainError(`${path}: ${error.message} Nothing was changed.`) : error;
    }
  });
}

function write(top: string, changes: readonly Replacement[]): string[] {
  replaceFiles(changes, top);
  return changes.map(({ file }) => relative(top, file));
}

export const titlesOf = (hosts: readonly HostName[]): string =>
  new Intl.ListFormat("en-GB").format(hosts.map((name) => HOSTS[name].title));

export function diffsOf(top: string, changes: readonly Replacement[]): string {
  return changes.map(({ file, ...texts }) => formatDiff({ path: relative(top, file), ...texts })).join("\n\n");
}
