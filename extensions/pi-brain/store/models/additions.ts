import type { Amendment } from "../../core/edits.ts";
import type { Addition } from "../../core/models/run.ts";
import { checkoutMark } from "../home/checkout-mark.ts";
import { hasFile } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { localFile } from "../home/local.ts";

/** What each task has added until it is completed. It is on disk so that it outlasts a stop or a kill. */
const added = localFile<Record<string, readonly Addition[]>>("task-additions.json", {});
const keyOf = (home: Home, task: string): string => checkoutMark(home, `additions ${task}`);

/** A page that has been deleted since may be made again. */
export function additionsOf(home: Home, task: string): Addition[] {
  return (added.read(home)[keyOf(home, task)] ?? []).filter(({ path }) => !path || hasFile(home, path));
}

export function recordAdditions(home: Home, task: string, list: readonly Addition[]): Amendment {
  const key = keyOf(home, task);
  const change = added.update(({ [key]: _old, ...others }) => (list.length > 0 ? { ...others, [key]: list } : others));
  return { ...change, verbatim: true };
}
