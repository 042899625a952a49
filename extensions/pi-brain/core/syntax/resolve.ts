import { posix } from "node:path";
import { remembered } from "../remembered.ts";
import type { Import } from "./imports.ts";
import type { Language } from "./languages.ts";
import { foldersAbove, foldersWith, type RepositoryFiles, type Target } from "./repository.ts";
import { scriptResolver } from "./resolve-script.ts";

export type ImportResolver = (path: string, language: Language | undefined, found: Import) => Target;

export function importResolver(repository: RepositoryFiles): ImportResolver {
  const inScript = scriptResolver(repository);
  const script = remembered((folder) => remembered((specifier) => inScript(`${folder}/file`, specifier)));
  const go = goResolver(repository);
  const known = new WeakMap<Import, Target>();
  const resolve: ImportResolver = (path, language, found) => {
    if (language?.family === "python") return resolvePython(repository, path, found);
    return language?.family === "go" ? go(found.specifier) : script(posix.dirname(path))(found.specifier);
  };
  // Every rule asks about the same imports.
  return (path, language, found) => {
    const target = known.get(found) ?? resolve(path, language, found);
    known.set(found, target);
    return target;
  };
}

/** A Go import names a folder, under the module whose path it starts with. */
function goResolver(repository: RepositoryFiles): (specifier: string) => Target {
  const moduleIn = remembered(
    (folder) => /^\s*module\s+"?([^\s"]+)/m.exec(repository.read(posix.join(folder, "go.mod")) ?? "")?.[1] ?? "",
  );
  return remembered((specifier) => {
    const [root] = foldersWith(repository, "go.mod")
      .filter((folder) => `${specifier}/`.startsWith(`${moduleIn(folder)}/`))
      .sort((a, b) => moduleIn(b).length - moduleIn(a).length);
    if (root === undefined) return { names: [specifier], paths: [] };
    const folder = posix.join(root, specifier.slice(moduleIn(root).length));
    const files = repository.list(folder).filter((name) => /(?<!_test)\.go$/.test(name));
    return { names: [specifier], paths: (files.length > 0 ? files : ["package.go"]).map((name) => posix.join(folder, name)) };
  });
}

function resolvePython(repository: RepositoryFiles, from: string, { specifier, member }: Import): Target {
  const { isFile, list } = repository;
  const filesOf = (module: string): string[] => [`${module}.py`, posix.join(module, "__init__.py"), `${module}.pyi`];
  const dots = specifier.search(/[^.]|$/);
  const names = specifier.slice(dots).split(".").filter(Boolean);
  // What a program's search path is likely to hold: any folder above the file that is no package itself, and each project.
  const projects = [...foldersAbove(from), ...foldersWith(repository, "pyproject.toml", "setup.py")];
  const roots = projects
    .flatMap((folder) => [folder, posix.join(folder, "src")])
    .filter((root) => !isFile(posix.join(root, "__init__.py")));
  const isUnder = (root: string): boolean => {
    const top = posix.join(root, names[0] ?? "");
    return isFile(`${top}.py`) || list(top).some((name) => /\.pyi?$/.test(name) || name === (names[1] ?? member));
  };
  const base = dots > 0 ? posix.join(posix.dirname(from), "../".repeat(dots - 1)) : roots.find(isUnder);
  const dotted = [specifier, ...(member && member !== "*" ? [`${specifier}.${member}`] : [])];
  if (base === undefined) return { names: dotted, paths: [] };

  const module = posix.join(base, ...names).replace(/\/$/, "");
  const submodule = member && member !== "*" ? posix.join(module, member) : undefined;
  const isFolder = submodule !== undefined && list(submodule).length > 0;
  const found = [...(submodule ? filesOf(submodule) : []), ...(isFolder ? [] : filesOf(module))].find(isFile);
  const paths = found ? [found] : filesOf(isFolder ? submodule : module);
  if (dots === 0) return { names: dotted, paths };
  const absolute = roots.flatMap((root) => {
    const inside = posix.relative(`/${root}`, `/${base}`);
    return inside === "" || inside.startsWith("..")
      ? []
      : [posix.relative(`/${root}`, `/${submodule ?? module}`).replaceAll("/", ".")];
  });
  return { names: absolute, paths };
}
