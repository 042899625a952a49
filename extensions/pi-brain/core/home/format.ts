import { appendLines } from "../text.ts";
import { type Fields, fieldOf, wordOf } from "../yaml/values.ts";

/** The newest version of the home's format that this release reads and writes. */
export const FORMAT_VERSION = 2;

export const NEWER_FORMAT = "This home was written by a newer pi-brain. Run `pi-brain update --apply`.";

const VERSION_KEY = /^([^#\n]*?\bformat_version["']?[ \t]*:[ \t]*["']?)(\d+)/im;

/** The version that a config states, else 1. It is found even where the rest is in a form that this release cannot read. */
export function formatOf(config: string): number {
  return Number(VERSION_KEY.exec(config)?.[2] ?? 1);
}

/** The keys of a constraint that a release of format 1 would ignore, and so enforce another rule than was approved. */
const FORMAT_2_KEYS = ["forbid_code", "forbid_imports", "frozen", "changes_with"];

export function needsFormat2(fields: Fields): boolean {
  const kind = wordOf(fields, "kind");
  return kind === "waiver" || (kind === "constraint" && FORMAT_2_KEYS.some((key) => fieldOf(fields, key) !== undefined));
}

export function inFormat2(config = ""): string {
  return VERSION_KEY.test(config)
    ? config.replace(VERSION_KEY, (_, key: string) => `${key}2`)
    : appendLines(config, "format_version: 2");
}
