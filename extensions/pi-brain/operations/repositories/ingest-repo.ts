import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { BrainError, messageOf } from "../../core/errors.ts";
import { POINTER } from "../../core/pages/paths.ts";
import { isRemoteAddress, nameInAddress, repositoryName, withoutCredentials } from "../../core/repositories/address.ts";
import { redactionNotice } from "../../core/secrets/notice.ts";
import { count, joinLines } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { exists, isFolder, listNames, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { withTemporaryFolder } from "../../store/disk/temporary.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { cloneLatest } from "../../store/git/repository.ts";
import { type Home, isHome } from "../../store/home/home.ts";
import { findRepositories, linkRepository } from "../../store/repositories/links.ts";
import { type Context, declined, type Outcome, optionalHome, requirePerson } from "../context.ts";
import { createHome } from "../home/init.ts";
import { linkProject } from "../home/link.ts";
import { type Codebase, onboard, readCodebase, scopeFor } from "./onboard.ts";

const CLONE_LIMIT_MS = 300_000;

export async function ingestRepository(context: Context, input: { target: string; scope?: string }): Promise<Outcome> {
  const target = addressIfBare(context, input.target.trim());
  const folder = isRemoteAddress(target) ? undefined : localFolder(context, target);
  const shown = folder ?? withoutCredentials(target);
  const scope = scopeFor(folder ? basename(folder) : nameInAddress(target), input.scope);
  const existing = optionalHome(context);
  if (folder && folder === existing?.root)
    throw new BrainError(`${folder} is the home itself. Name a folder of code, or an address.`);

  const place = existing ? undefined : placeForHome(context.cwd, folder);
  if (place || context.actor !== "person") {
    const body = joinLines(
      place && `${isHome(place.folder) ? "Uses the" : "Makes a"} home in ${place.folder}.`,
      place && place.project !== place.folder && `Writes ${join(place.project, POINTER)}, by which pi finds it.`,
      `Adds ${shown} as the scope ${scope}: a snapshot, four pages and an entry in the config. The code stays where it is.`,
    );
    const title = place ? "There is no home here. Make one for this repository?" : `Add the repository ${scope} to the home?`;
    if (!(await requirePerson(context, place ? "Making a home" : "Adding a repository").confirm(title, body))) return declined();
  }

  context.progress?.(`Reading ${shown}`);
  const code = folder ? await readCodebase(context, folder) : await readRemote(context, target, scope);
  if (existing && !input.scope) await refuseNamesake(context, existing, scope, folder, code);
  const home = existing ?? (await createHome(context, place?.folder ?? context.cwd, scope));
  const inside = folder && pathWithin(home.root, folder);
  const keys = { ...code.keys, ...(inside && { repo_path: inside }) };
  const done = await onboard(context, home, scope, { ...code, keys }, folder ? [linkRepository(scope, folder)] : []);
  if (place) await linkProject(home, place.project === folder ? scope : "org", place.project);

  const text = joinLines(
    done.written.includes(done.snapshot)
      ? `Onboarded ${shown} as the scope ${scope}: ${count(code.structure.files, "file")}.`
      : `The scope ${scope} is up to date with ${shown}.`,
    place && `The home is ${home.root}.`,
    `- ${done.snapshot}`,
    `- wiki/${scope}/index.md`,
    redactionNotice(done.secrets, done.redacted),
    !(folder && exists(join(folder, POINTER))) &&
      !inside &&
      `To use this home from the code, run \`pi-brain link ${scope} <dir>\`.`,
  );
  return { text, data: { ...done, home: home.root }, ...(place && { reloads: true }) };
}

/** A bare repository has no files to read until it is cloned. */
function addressIfBare({ cwd }: Context, target: string): string {
  const folder = resolvePath(cwd, target);
  return ["HEAD", "objects", "refs"].every((name) => exists(join(folder, name))) ? pathToFileURL(folder).href : target;
}

function localFolder({ cwd }: Context, target: string): string {
  const folder = resolvePath(cwd, target);
  if (isFolder(folder)) return realPath(folder);
  throw new BrainError(`${folder} is not a folder. Name a checkout, or a whole address such as https://github.com/owner/name.`);
}

/** An empty folder becomes the home. Code gets one beside it, so that it stays outside. */
function placeForHome(cwd: string, code: string | undefined): { folder: string; project: string } {
  const here = realPath(cwd);
  const project = findRepositoryRoot(here) ?? (code && pathWithin(code, here) !== undefined ? code : undefined);
  if (project) return { folder: join(dirname(project), `${basename(project)}-brain`), project };
  return { folder: listNames(here).length === 0 ? here : join(here, "brain"), project: here };
}

function readRemote(context: Context, address: string, scope: string): Promise<Codebase> {
  const timeLimit = AbortSignal.timeout(CLONE_LIMIT_MS);
  const signal = AbortSignal.any([timeLimit, context.signal ?? timeLimit]);
  return withTemporaryFolder("clone", async (temporary) => {
    await cloneLatest(temporary, address, scope, signal).catch((error: unknown) => {
      context.signal?.throwIfAborted();
      const cause = timeLimit.aborted ? "It took over five minutes." : messageOf(error).replace(/^.*?: /, "");
      const message = `Could not clone ${address}: ${cause}\nCheck the address and your access, or clone it yourself and name the folder.`;
      throw new BrainError(message.replace(/\w+:\/\/\S+/g, withoutCredentials));
    });
    return readCodebase(context, join(temporary, scope));
  });
}

/** Two repositories called `api` must not share a scope by accident. */
async function refuseNamesake(
  context: Context,
  home: Home,
  scope: string,
  folder: string | undefined,
  { keys }: Codebase,
): Promise<void> {
  const known = (await findRepositories(home, home.root, context.env)).folders.get(scope);
  const url = await withCatalog(home, (catalog) => textOf(catalog.entry(`wiki/${scope}/index.md`)?.fields ?? {}, "repo_url"));
  const ownerAndName = (address: string): string => repositoryName(address).split("/").slice(-2).join("/");
  const isOther = url && keys.repo_url ? ownerAndName(url) !== ownerAndName(keys.repo_url) : known && folder && known !== folder;
  if (isOther)
    throw new BrainError(
      `The scope ${scope} is ${url || known} already. Name another scope after the target, or ${scope} to use it all the same.`,
    );
}
