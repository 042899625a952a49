import type { Change } from "../../core/edits.ts";
import { logLine } from "../../core/home/log.ts";
import type { Place } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { type Prepared, planSnapshots, type Snapshot } from "../../core/sources/snapshot.ts";
import { count, firstLines, localDate } from "../../core/text.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";
import { queueIngest } from "./queue.ts";

export interface Kept {
  snapshots: Snapshot[];
  /** The pages that cite a snapshot which is now out of date. */
  citing: string[];
  /** How many secrets were redacted from the new snapshots. */
  secrets: number;
  redacted: Place[];
}

/** The snapshots that these materials would add. Call it inside `applyChanges`' plan, so that parallel ingests agree. */
export function planSources(context: Context, home: Home, materials: readonly Prepared[]): Promise<Kept> {
  return withCatalog(home, (catalog) => {
    const snapshots = planSnapshots(materials, catalog.sources(), localDate(context.now()), (path) => hasFile(home, path));
    const outdated = new Set(snapshots.flatMap(({ older }) => older));
    const edges = outdated.size > 0 ? graphOf(catalog).edges.filter(({ target }) => outdated.has(target)) : [];
    const secrets = snapshots.reduce((sum, snapshot) => sum + snapshot.secrets, 0);
    const redacted = snapshots.flatMap((snapshot) => snapshot.redacted);
    return { snapshots, citing: [...new Set(edges.map(({ source }) => source))], secrets, redacted };
  });
}

export interface KeepOptions {
  /** What was named: a path, a URL or a repository. */
  label: string;
  scope?: string | undefined;
  /** Written together with the snapshots. */
  also?: readonly Change[];
}

/** Writes the new snapshots with one inbox item and one log line, all or nothing. */
export async function keepSources(
  context: Context,
  home: Home,
  materials: readonly Prepared[],
  { label: named, scope = "brain", also = [] }: KeepOptions,
): Promise<Kept> {
  const { text: label } = await redact(named);
  let kept: Kept = { snapshots: [], citing: [], secrets: 0, redacted: [] };
  await applyChanges(home, async () => {
    kept = await planSources(context, home, materials);
    context.signal?.throwIfAborted();
    const edits = kept.snapshots.flatMap((snapshot) => snapshot.edits);
    if (edits.length === 0) return also;
    return [
      ...edits,
      ...queueIngest(context, { label, scope, paths: edits.map(({ path }) => path), citing: kept.citing }),
      logLine(context.now(), `ingest: ${label} → ${edits.length === 1 ? edits[0]?.path : count(edits.length, "snapshot")}`),
      ...also,
    ];
  });
  return kept;
}

export function citingLines(citing: readonly string[]): string[] {
  if (citing.length === 0) return [];
  return ["Queued for a look, since they cite an older snapshot:", ...firstLines(citing, 10).map((path) => `  ${path}`)];
}
