import { parseEnv } from "node:util";
import type { Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { accessFrom, configuredRepositories } from "../../core/github/settings.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { type Place, redactionNotice } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { type Prepared, unsuperseded } from "../../core/sources/snapshot.ts";
import { count, joinLines, withoutBom } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { GitHub, GitHubError } from "../../store/github/client.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { citingLines, keepSources } from "../sources/keep.ts";
import { fetchSeconds } from "../sources/web.ts";
import { pullRepository } from "./pull.ts";

/** A long pull is written in batches, so that a kill does not waste the rate limit. */
const BATCH_SIZE = 500;

export interface Pulled {
  /** The new snapshots. */
  added: string[];
  /** The pages that cite a snapshot which is now out of date. */
  citing: string[];
  failures: { repository: string; cause: string }[];
  secrets: number;
  redacted: Place[];
}

/** Snapshots the configured GitHub repositories. Whatever arrived before a failure or a cancellation is kept. */
export async function connect(context: Context): Promise<Outcome<Pulled>> {
  const home = requireHome(context);
  const config = readConfig(home);
  const broken = config.problems.find(({ severity }) => severity === "error");
  if (broken) throw new BrainError(`${CONFIG}:${broken.line}: ${broken.message}`);
  const { names, unclear } = configuredRepositories(config);
  const pulled: Pulled = { added: [], citing: [], failures: [], secrets: 0, redacted: [] };
  for (const entry of unclear) {
    const cause = `No owner is guessed. Write it as owner/name in ${CONFIG}.`;
    pulled.failures.push({ repository: (await redact(entry)).text, cause });
  }
  if (names.length > 0) await pullAll(context, home, names, pulled);

  const { added, citing, failures, secrets } = pulled;
  const text = joinLines(
    headline(names, pulled, context.signal?.aborted === true),
    citingLines(citing),
    redactionNotice(secrets, pulled.redacted),
    failures.map(({ repository, cause }) => `${repository}: ${cause}`),
    added.length > 0 && failures.length > unclear.length && "The next pull goes on from here.",
  );
  return { text, data: pulled, ...((failures.length > 0 || context.signal?.aborted) && { exitCode: 2 }) };
}

async function pullAll(context: Context, home: Home, names: readonly string[], pulled: Pulled): Promise<void> {
  const { signal, progress } = context;
  const access = accessFrom(context.env, parseEnv(withoutBom(readHomeFile(home, ".env") ?? "")));
  const github = new GitHub({ ...access, seconds: fetchSeconds(home), signal, progress });
  const held = Map.groupBy(unsuperseded(await withCatalog(home, (catalog) => catalog.sources())), ({ fields }) =>
    `${textOf(fields, "owner")}/${textOf(fields, "repo")}`.toLowerCase(),
  );

  const materials: Prepared[] = [];
  const also: Change[] = [];
  const save = async (): Promise<void> => {
    if (materials.length + also.length === 0) return;
    const repositories = new Set(materials.map(({ fields }) => `${fields?.owner}/${fields?.repo}`));
    const options = { label: `GitHub ${[...repositories].join(", ")}`, also: also.splice(0) };
    const kept = await keepSources({ ...context, signal: undefined }, home, materials.splice(0), options);
    pulled.added.push(...kept.snapshots.flatMap(({ edits }) => edits.map(({ path }) => path)));
    pulled.citing = [...new Set([...pulled.citing, ...kept.citing])];
    pulled.secrets += kept.secrets;
    pulled.redacted.push(...kept.redacted);
  };

  try {
    for (const [index, name] of names.entries()) {
      try {
        for await (const item of pullRepository({ context, home, github, name, held: held.get(name.toLowerCase()) ?? [] })) {
          if ("hash" in item) materials.push(item);
          else also.push(item);
          if (materials.length >= BATCH_SIZE) await save();
        }
      } catch (error) {
        if (signal?.aborted) return;
        if (!(error instanceof GitHubError)) throw error;
        const affected = error.stopsAll ? names.slice(index) : [name];
        pulled.failures.push(...affected.map((repository) => ({ repository, cause: error.message })));
        if (error.stopsAll) return;
      }
    }
  } finally {
    await save();
  }
}

function headline(names: readonly string[], { added, failures }: Pulled, isCancelled: boolean): string {
  if (names.length === 0)
    return `No GitHub repository to pull. List each as owner/name under connectors.github.repos in ${CONFIG}.`;
  const result =
    added.length === 0 ? "nothing new" : `${count(added.length, "new snapshot")} in sources/github/, and an inbox item`;
  if (isCancelled) return `Cancelled, with ${result}. The next pull goes on from here.`;
  if (failures.length > 0) return `The pull failed for ${count(failures.length, "repository", "repositories")}, with ${result}.`;
  return `Pulled ${names.length > 3 ? count(names.length, "repository", "repositories") : names.join(", ")}: ${result}.`;
}
