import { join } from "node:path";
import { constraint, Folder, makeHome, makeRepository, PACKAGE } from "./home.ts";

export const NO_FLOATS = {
  "wiki/shop/constraints/floats.md": constraint("No floats", { globs: ["src/**"], forbid: ["parseFloat"] }),
};
export const FORBIDDEN = { "src/price.ts": "parseFloat(1)\n" };
/** The environment in which the real hook managers and formatters are found. */
export const TOOLS = {
  PATH:
    [".bin", `lefthook-${process.platform}-${process.arch}/bin`]
      .map((folder) => `${join(PACKAGE, "node_modules", folder)}:`)
      .join("") + process.env.PATH,
};

/** Stages everything and tries to commit. */
export function tryCommit(folder, env = {}) {
  folder.run("git", ["add", "-A"]);
  return folder.run("git", ["commit", "-qm", "Try"], env);
}

/** A committed home, and linked code with the hook. */
export async function guardedProject(code = {}) {
  const home = await makeHome(NO_FLOATS);
  const repository = makeRepository(code);
  repository.cli("link", "shop", "--home", home.root);
  repository.commit().cli("hook", "install");
  return { home: home.commit(), repository };
}

/** The repository `shop`, with its home in `brain/` and the hook. */
export function repositoryWithHome(pages = NO_FLOATS, code = {}) {
  const repository = new Folder(new Folder().path("shop")).write({ "README.md": "Shop\n", ...code });
  repository.git("init", "-q", "-b", "main");
  repository.cli("init", "brain", "Kilnworks");
  new Folder(repository.path("brain")).write(pages);
  repository.commit().cli("hook", "install");
  return repository;
}

export function cloneOf(origin, name = "other", ...flags) {
  const parent = new Folder();
  parent.git("clone", "-q", ...flags, `file://${origin.root}`, name);
  return new Folder(parent.path(name));
}
