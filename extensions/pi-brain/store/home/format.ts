import { join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { FORMAT_VERSION, formatOf, NEWER_FORMAT } from "../../core/home/format.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { readBytes } from "../disk/files.ts";
import type { Home } from "./home.ts";

/** Refuses a home of a newer format, which a write by this release could damage. */
export function requireKnownFormat({ root }: Home): void {
  if (formatOf(readBytes(join(root, CONFIG))?.toString() ?? "") > FORMAT_VERSION)
    throw new BrainError(`Cannot write to ${root}. ${NEWER_FORMAT}`);
}
