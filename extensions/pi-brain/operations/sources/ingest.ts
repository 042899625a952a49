import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { isMarkdown } from "../../core/pages/paths.ts";
import { type Place, redactionNotice } from "../../core/secrets/notice.ts";
import { type Material, type Prepared, prepare } from "../../core/sources/snapshot.ts";
import { clip, count, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { pathWithin } from "../../store/disk/files.ts";
import { type Home, personalFolder } from "../../store/home/home.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import { originsAt } from "../../store/sources/origin.ts";
import { readDocument } from "../../store/sources/read.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { isPersonal } from "../home/personal.ts";
import { checkScope } from "../pages/locate.ts";
import { keepHint, redactorFor } from "../secrets/keep.ts";
import { citingLines, keepSources } from "./keep.ts";
import { findPath, findTarget, readEach, skippedLines } from "./target.ts";

/** One call is written all or nothing, so its text has to fit in memory. */
const MAX_TOTAL_LENGTH = 500_000_000;
const MAX_SUMMARY_LENGTH = 1000;
const LISTED = 10;
const PERSONAL_FILE = "It is in the personal brain, which only the person may share. They can run /brain:in on it.";

export interface IngestInput {
  source: string;
  kind?: string;
  summary?: string;
  scope?: string;
  keep_secrets?: boolean;
}

export interface Ingested {
  /** The new snapshots. */
  added: string[];
  /** The snapshots that held the content already. */
  unchanged: string[];
  skipped: Skipped[];
  /** The pages that cite a snapshot which is now out of date. */
  citing: string[];
  warnings: string[];
  secrets: number;
  redacted: Place[];
}

export async function ingest(context: Context, typed: IngestInput): Promise<Outcome<Ingested>> {
  const home = requireHome(context);
  const input = withWholePath(context, typed);
  const source = input.source.trim();
  const isUrl = /^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(source);
  const target = isUrl ? undefined : findTarget(context, source);
  const kind = input.kind && checkKind(input.kind);
  const scope = input.scope && checkScope(input.scope);
  if (input.summary && input.summary.length > MAX_SUMMARY_LENGTH)
    throw new BrainError("The summary is over the limit of 1,000 characters. Shorten it.");
  const fields = { scope, summary: input.summary && oneLine(input.summary) };

  const redactor = redactorFor(context, input.keep_secrets);
  const origins = target && (await originsAt(target.path));

  const materials: Prepared[] = [];
  const warnings: string[] = [];
  let length = 0;
  const take = async (material: Material): Promise<void> => {
    length += material.text.length;
    if (length > MAX_TOTAL_LENGTH) throw new BrainError("One call takes 500 MB of text. Ingest its subfolder by itself.");
    if (material.warning) warnings.push(`${material.name}: ${material.warning}`);
    materials.push(await prepare({ ...material, kind: kind || material.kind, fields }, redactor));
  };
  let skipped: Skipped[] = [];
  if (target && origins) {
    const personal = context.actor !== "person" && !isPersonal(context, home) && personalFolder(context.env);
    skipped = await readEach(context, target, async (file, name, pause) => {
      refuseOwnFile(home, file);
      if (personal && pathWithin(personal, file)) throw new BrainError(PERSONAL_FILE);
      const place = { origin: origins.nameOf(file), file: { id: origins.idOf(file), absolute: file } };
      await take({ ...(await readDocument(file, pause)), kind: "doc", name, ...place });
    });
  } else {
    await take(await (await late(() => import("./web.ts"))).readWebPage(context, home, source));
  }

  const label = (target && origins?.nameOf(target.path)) ?? materials[0]?.origin ?? "";
  const { snapshots, citing, secrets, redacted } = await keepSources(context, home, materials, { label, scope });
  const added = snapshots.flatMap(({ edits }) => edits.map(({ path }) => path));
  const unchanged = snapshots.filter(({ edits }) => edits.length === 0).map(({ path }) => path);
  const data = { added, unchanged, skipped, citing, warnings, secrets, redacted };
  const updated = snapshots.filter(({ older }) => older.length > 0).length;
  const text = joinLines(
    headline(data, label),
    added.length > 1 && firstLines(added, LISTED).map((path) => `  ${path}`),
    updated > 0 && `${count(updated, "source")} had changed. The earlier snapshots stay, and search prefers the new.`,
    citingLines(citing),
    redactionNotice(secrets, redacted),
    keepHint(context, secrets),
    firstLines(warnings, LISTED),
    skippedLines(skipped),
  );
  return { text, data, ...(snapshots.length === 0 && { exitCode: 2 }) };
}

/** `/brain:in Q3 plan.pdf` names one file, not a source and a kind. */
function withWholePath(context: Context, input: IngestInput): IngestInput {
  const { source, kind, summary, ...rest } = input;
  const whole = [source, kind, summary].filter(Boolean).join(" ");
  return kind && !findPath(context, source) && findPath(context, whole) ? { ...rest, source: whole } : input;
}

function checkKind(kind: string): string {
  if (/^[\w-]{1,40}$/.test(kind.trim())) return kind.trim().toLowerCase();
  throw new BrainError(
    `"${clip(kind, 60)}" cannot be a kind, which names a folder in sources/. Use one word, such as doc or web. Ingest takes one path a call.`,
  );
}

/** A snapshot of a page would pass an unapproved guess off as evidence. A PDF that was put in `sources/` by hand is welcome. */
function refuseOwnFile({ root }: Home, file: string): void {
  if (/^(?:wiki|sources|log)\//i.test(pathWithin(root, file) ?? "") && isMarkdown(file))
    throw new BrainError("It is part of this brain already. Search it with ask.");
}

function headline({ added, unchanged }: Ingested, label: string): string {
  if (added.length > 0) {
    const rest = unchanged.length > 0 ? `; ${count(unchanged.length, "file")} unchanged` : "";
    return `Ingested ${added.length === 1 ? added[0] : count(added.length, "snapshot")} and queued an inbox item${rest}.`;
  }
  if (unchanged.length === 0) return `Nothing was added: ${label} holds no file that can be read.`;
  return unchanged.length === 1
    ? `Unchanged: ${unchanged[0]} already holds this content. Nothing was added.`
    : `Unchanged: the brain already holds all ${count(unchanged.length, "file")}. Nothing was added.`;
}
