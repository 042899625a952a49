import { BrainError } from "../../core/errors.ts";
import { isFetched, readPackageList, sourceAt } from "../../core/upgrade/package-source.ts";
import { realPath } from "../../store/disk/files.ts";
import { headCommit } from "../../store/git/repository.ts";
import { PACKAGE_ROOT, packageVersion } from "../../store/home/resources.ts";
import { findPi } from "../../store/models/headless-pi.ts";
import { hideCredentials, type Pi, runPi } from "../../store/upgrade/pi-command.ts";
import { type Context, requirePerson } from "../context.ts";

/** Has pi fetch this package again, from the source in its settings. `undefined` if the person says no. */
export async function updatePackage(
  context: Context,
  version: string | undefined,
): Promise<{ text: string; changed: boolean } | undefined> {
  const root = realPath(PACKAGE_ROOT);
  const before = packageVersion();
  const pi = await findOwnPi(context);
  const listed = pi && (await runPi(context, pi, ["list"]));
  const installed = readPackageList(listed ?? "").findLast(({ folder }) => realPath(folder) === root);
  if (!pi || !installed || !isFetched(installed.source)) {
    const cause = `pi-brain ${before} runs from ${root}, which ${pi ? "pi does not fetch" : "no pi on the PATH can fetch"}.`;
    if (version) throw new BrainError(`${cause} Put ${version} there yourself, then update without --version.`);
    return { text: `${cause} Update that folder yourself.`, changed: false };
  }

  const { source, isLocal } = installed;
  const args = version ? ["install", sourceAt(source, version), ...(isLocal ? ["--local"] : [])] : ["update", source];
  const command = hideCredentials(`pi ${args.join(" ")}`);
  if (
    context.actor !== "person" &&
    !(await requirePerson(context, "Updating the package").confirm("Update pi-brain?", `Runs: ${command}`))
  )
    return undefined;
  if (!version && /^(?:1|true|yes)$/i.test(context.env.PI_OFFLINE ?? ""))
    return { text: `pi is offline (PI_OFFLINE), so pi-brain ${before} was not updated.`, changed: false };

  context.progress?.(`Running ${command}`);
  const commit = await headCommit(root);
  await runPi(context, pi, args);
  const after = packageVersion();
  const changed = after !== before || commit !== (await headCommit(root));
  const from = hideCredentials(args[1] ?? source);
  const text = changed
    ? `Updated pi-brain from ${before} to ${after} (${from}).`
    : `pi-brain ${after} is the newest that ${from} gives.${/@v?\d[^/]*$/.test(from) ? " That source is pinned: --version moves it." : ""}`;
  return { text, changed };
}

/** The running pi, with its trust in this project, else the one that is installed. */
async function findOwnPi({ openModel, env }: Context): Promise<Pi | undefined> {
  const model = await openModel?.();
  try {
    const command = model?.command() ?? findPi(env);
    const firstOption = command.findIndex((word) => word.startsWith("--"));
    return {
      command: firstOption === -1 ? command : command.slice(0, firstOption),
      options: command.filter((word) => word === "--approve"),
      env: command.includes("--agent-dir") ? { ...env, PI_CODING_AGENT_DIR: command[command.indexOf("--agent-dir") + 1] } : env,
    };
  } catch (error) {
    // The scaffold can be compared without pi.
    if (error instanceof BrainError) return undefined;
    throw error;
  } finally {
    model?.close();
  }
}
