import { homedir } from "node:os";
import { dirname } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { repositoryName } from "../../core/repositories/address.ts";
import { pathWithin, realPath } from "../disk/files.ts";
import { findRepositoryRoot } from "../git/main-checkout.ts";
import { remoteOf } from "../git/repository.ts";

/** How a home speaks of local files, without a path of this machine. */
export interface Origins {
  /** From the name of the file's repository on, or else from the name of what was ingested: `shop/docs/plan.md`. */
  nameOf(file: string): string;
  /** A fingerprint of the file's place. In a repository with a remote, it is the same in every clone. */
  idOf(file: string): string;
}

/** For the files at or below `target`. */
export async function originsAt(target: string): Promise<Origins> {
  const repository = findRepositoryRoot(target);
  const top = repository ?? target;
  // The name of a person's home folder is their user name.
  const base = top === realPath(homedir()) ? top : dirname(top);
  const remote = repository && repositoryName(await remoteOf(repository));
  return {
    nameOf: (file) => pathWithin(base, file) || "~",
    idOf: (file) => digestOf(remote ? `${remote}/${pathWithin(top, file)}` : file).slice(0, 16),
  };
}
