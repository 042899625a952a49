import { join } from "node:path";
import { type Original, readOriginal, readSidecar, sidecarPaths } from "../../core/import/original.ts";
import { exists } from "../disk/files.ts";
import { readPageText } from "../sources/read.ts";

/** A text of the folder at `root` as an original, with the YAML file beside it if that gives a status. */
export function toOriginal(root: string, path: string, text: string, withSidecar = true): Original {
  const original = readOriginal(path, text);
  for (const beside of withSidecar ? sidecarPaths(path) : []) {
    const yaml = exists(join(root, beside)) ? readPageText(root, beside) : undefined;
    if (yaml && "text" in yaml && /^\uFEFF?status *:/im.test(yaml.text))
      return { ...original, sidecar: readSidecar(beside, yaml.text) };
  }
  return original;
}

/** Those of these files that can be read. */
export function originalsOf(root: string, paths: readonly string[]): Original[] {
  return paths.flatMap((path) => {
    const read = readPageText(root, path);
    return "text" in read ? [toOriginal(root, path, read.text)] : [];
  });
}
