import { BrainError } from "../errors.ts";

/** A package in pi's settings. */
export interface Installed {
  source: string;
  folder: string;
  /** It is in the project's settings, not the user's. */
  isLocal: boolean;
}

/** Reads what `pi list` prints: under a heading for each scope, a source and, further indented, its folder. */
export function readPackageList(output: string): Installed[] {
  const projectStart = output.search(/^Project packages:/m);
  return [...output.matchAll(/^ {2}(\S.*?)(?: \(filtered\))?\r?\n {4}(\S.*)/gm)].map(
    ({ 1: source = "", 2: folder = "", index }) => ({
      source,
      folder,
      isLocal: projectStart !== -1 && index > projectStart,
    }),
  );
}

/** Whether pi fetches a source, as opposed to loading a folder where it lies. */
export function isFetched(source: string): boolean {
  return /^(?:npm:|git:|https?:\/\/|ssh:\/\/)/.test(source);
}

/** The same source at another version: `git:host/a/b@v1` → `git:host/a/b@v2`, `npm:name` → `npm:name@2`. */
export function sourceAt(source: string, version: string): string {
  if (!/^\w[\w.+-]{0,99}$/.test(version)) throw new BrainError(`"${version}" is not a version. Give a tag, such as v1.2.0.`);
  const npm = /^(npm:@?[^@]+)(?:@(.*))?$/.exec(source);
  if (!isFetched(source) || npm?.[2]?.includes(":"))
    throw new BrainError(
      `pi-brain was installed from ${source}, which has no other versions. Put the one that you want there, then update without --version.`,
    );
  if (npm) return `${npm[1]}@${version.replace(/^v(?=\d)/, "")}`;
  // An `@` before the path belongs to the user's name.
  const path = /^(?:git:(?!\/\/))?(?:\w+:\/\/[^/]*|[^/:]*)/.exec(source)?.[0].length ?? 0;
  return `${source.slice(0, path)}${source.slice(path).replace(/[@#].*/, "")}@${version}`;
}
