import picomatch from "picomatch";
import { toPosix } from "../pages/paths.ts";

export type PathMatcher = (path: string) => boolean;

/** `./src\api/` → `src/api` */
export function normalizeGlob(glob: string): string {
  return toPosix(glob.trim())
    .normalize("NFC")
    .replace(/^(!?)\.?\//, "$1")
    .replace(/\/$/, "");
}

/** `*` stays in one folder, `**` crosses folders, an entry without a star covers all below it, and `!` excludes. */
export function globMatcher(globs: readonly string[]): PathMatcher {
  const all = globs.map(normalizeGlob).filter((glob) => glob !== "" && glob !== "!");
  const included = anyOf(all.filter((glob) => !glob.startsWith("!")));
  const excluded = anyOf(all.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (path) => {
    const normal = path.normalize("NFC");
    return included(normal) && !excluded(normal);
  };
}

function anyOf(globs: readonly string[]): PathMatcher {
  const matchers = globs.map((glob): PathMatcher => {
    if (glob === ".") return () => true;
    const prefix = glob.slice(0, glob.search(/[*?[{]|$/));
    let compiled: PathMatcher | undefined;
    // Compiling is the slow part, and most globs are ruled out by their first folder.
    return (path) => {
      if (!path.startsWith(prefix)) return false;
      if (path === glob || path.startsWith(`${glob}/`)) return true;
      // Parentheses are folder names in routers, as in `app/(shop)/**`.
      const pattern = glob.replace(/[()]/g, "\\$&");
      compiled ??= picomatch(glob.includes("*") ? pattern : [pattern, `${pattern}/**`], { dot: true });
      return compiled(path);
    };
  });
  return (path) => matchers.some((matches) => matches(path));
}

/** The folder or file under which all of a glob's matches lie: `src/api/*.ts` → `src/api`. "" for the whole tree. */
export function globBase(glob: string): string {
  const parts = normalizeGlob(glob).split("/");
  const wild = parts.findIndex((part) => /[*?[{]|^\.\.$/.test(part));
  return parts.slice(0, wild === -1 ? undefined : wild).join("/");
}
