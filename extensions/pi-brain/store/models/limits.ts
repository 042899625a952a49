import type { Amendment } from "../../core/edits.ts";
import { type Config, parseConfig } from "../../core/home/config.ts";
import { formatChanges, LIMITS, type Limits, limitsOf, mapLimits } from "../../core/models/limits.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { tryGit } from "../git/run.ts";
import { checkoutMark } from "../home/checkout-mark.ts";
import { readConfig } from "../home/config.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";

const agreed = localFile<{ limits?: Limits; mark?: string }>("work-limits.json", {});
const markOf = (home: Home, limits: Limits | undefined): string => checkoutMark(home, JSON.stringify(limits ?? null));

/**
 * The limits that the config asks for, and those that hold. A commit, which may be anyone's, can lower a limit but not raise it
 * above the last that held here. A value that no commit has yet is the person's own.
 */
export async function readLimits(home: Home): Promise<{ wanted: Limits; inForce: Limits }> {
  const wanted = limitsOf(readConfig(home));
  const { limits, mark } = agreed.read(home);
  const last = mark === markOf(home, limits) ? limits : undefined;
  const capped = mapLimits((name) => Math.min(wanted[name], last?.[name] ?? LIMITS[name].byDefault));
  if (formatChanges(capped, wanted).length === 0) return { wanted, inForce: wanted };
  const committed = (await committedConfigs(home)).map(limitsOf);
  const isCommitted = (name: keyof Limits): boolean => committed.some((each) => each[name] === wanted[name]);
  return { wanted, inForce: mapLimits((name) => (isCommitted(name) ? capped : wanted)[name]) };
}

/** The config as the last commit has it, and as a merge under way brings it. */
export async function committedConfigs({ root }: Home): Promise<Config[]> {
  const texts = await Promise.all(["HEAD", "MERGE_HEAD"].map((commit) => tryGit(root, ["show", `${commit}:./${CONFIG}`])));
  return texts.flatMap((text) => (text === undefined ? [] : parseConfig(text, "")));
}

export function recordLimits(home: Home, limits: Limits): Amendment {
  return { ...agreed.update(() => ({ limits, mark: markOf(home, limits) })), verbatim: true };
}
