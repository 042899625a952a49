import type { Amendment } from "../../core/edits.ts";
import { readHomeFile } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LOCAL } from "../home/local.ts";

/** An inbox of this checkout alone. Harvests are the person's chat, so they stay out of git until the person keeps them. */
export const HARVESTS = `${LOCAL}/harvests.md`;

export const readHarvests = (home: Home): string => readHomeFile(home, HARVESTS) ?? "";

/** Makes a change to the inbox apply to the harvests instead. */
export const toHarvests = ({ amend }: Amendment): Amendment => ({ path: HARVESTS, amend: (text = "") => amend(text) });
