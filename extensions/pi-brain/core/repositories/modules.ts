import { byCodePoint } from "../text.ts";
import { languagesOf } from "./languages.ts";

/** A folder that is worth naming. */
export interface Module {
  path: string;
  files: number;
  /** Its commonest language, or "". */
  language: string;
}

const MAX_MODULES = 200;
const MAX_DEPTH = 10;
/** A folder with more than this share of the files says too little by itself. */
const LARGE_SHARE = 0.3;
/** Folders that only hold the modules. */
const CONTAINER = /(?:^|\/)(?:src|lib|libs|app|apps|packages|crates|services|modules|internal|pkg|cmd)$/;
const FOREIGN = /(?:^|\/)(?:node_modules|vendor|third_party|testdata|fixtures|__fixtures__|\.venv)(?:\/|$)/;

/** Other people's code and test data, which say nothing of how the repository is built. */
export function isForeign(path: string): boolean {
  return FOREIGN.test(path);
}

/** The top folders, with containers such as `src/` and outsized folders opened up. Each file counts in one module at most. */
export function modulesOf(paths: readonly string[]): Module[] {
  const modules: Module[] = [];
  const add = (path: string, files: readonly string[]): void => {
    modules.push({ path, files: files.length, language: languagesOf(files)[0]?.name ?? "" });
  };
  const open = (prefix: string, files: readonly string[], depth: number): void => {
    for (const [name, inside] of Map.groupBy(files, (file) => file.slice(prefix.length, file.indexOf("/", prefix.length) + 1))) {
      const folder = (prefix + name).slice(0, -1);
      if (name === "") {
        if (folder !== "") add(folder, inside);
      } else if (name.startsWith(".") || isForeign(folder) || depth === MAX_DEPTH) add(folder, inside);
      else if (CONTAINER.test(folder) || inside.length > paths.length * LARGE_SHARE) open(`${folder}/`, inside, depth + 1);
      else add(folder, inside);
    }
  };
  open("", paths, 1);
  return modules.sort((a, b) => b.files - a.files || byCodePoint(a.path, b.path)).slice(0, MAX_MODULES);
}
