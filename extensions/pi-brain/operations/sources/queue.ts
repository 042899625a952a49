import type { Change } from "../../core/edits.ts";
import { addItem } from "../../core/inbox/items.ts";
import { addToBatch } from "../../core/sources/batch.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { isAutonomous } from "../../store/autonomy/switch.ts";
import { type Context, optionalHome } from "../context.ts";
import { newItem } from "../inbox/items.ts";

const LISTED_SNAPSHOTS = 10;

/** What one call brought in. */
export interface Arrival {
  /** The path, URL or repository that was named, without secrets. */
  label: string;
  scope: string;
  /** The new snapshots. */
  paths: string[];
  /** The pages that cite a snapshot which is now out of date. */
  citing: string[];
}

/** The one inbox item of an ingest. Under autonomy, ingests share one. */
export function queueIngest(context: Context, { label, scope, paths, citing }: Arrival): Change[] {
  const summary = joinLines(
    `Ingested ${label}: ${count(paths.length, "snapshot")} to digest.`,
    firstLines(paths, LISTED_SNAPSHOTS),
    citing.length > 0 && ["These pages cite an older snapshot. Check that they still hold:", ...citing],
  );
  const home = optionalHome(context);
  if (home && isAutonomous(home)) return [addToBatch(newItem(context, "auto-ingest", scope, summary))];
  return [addItem(newItem(context, "ingest", scope, summary))];
}
