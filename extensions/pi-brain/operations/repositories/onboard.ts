import { basename, join } from "node:path";
import type { Amendment, Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { addUnder } from "../../core/markdown/headings.ts";
import { escapeMarkdown, linkTo } from "../../core/markdown/write.ts";
import { isShared } from "../../core/pages/paths.ts";
import { formatSnapshot } from "../../core/repositories/snapshot.ts";
import { type Structure, structureOf } from "../../core/repositories/structure.ts";
import type { Place } from "../../core/secrets/notice.ts";
import { prepare } from "../../core/sources/snapshot.ts";
import { count, slugify } from "../../core/text.ts";
import { exists } from "../../store/disk/files.ts";
import { remoteOf } from "../../store/git/repository.ts";
import type { Home } from "../../store/home/home.ts";
import { listRepository, readCode } from "../../store/repositories/code-index.ts";
import { listFolder } from "../../store/sources/folder.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";
import { activateScope, amendProjectPage } from "../home/link.ts";
import { checkScope } from "../pages/locate.ts";
import { planSources } from "../sources/keep.ts";
import { queueIngest } from "../sources/queue.ts";
import { listablePages, planStatePages } from "../sync/state.ts";
import { views } from "../sync/sync.ts";

/** What is known of some code once it has been read. */
export interface Codebase {
  structure: Structure;
  /** The snapshot's Markdown. */
  text: string;
  /** Header keys for the project page and the snapshot. They are committed, so none holds a path of this machine. */
  keys: { repo_url: string; branch: string; repo_path?: string };
}

/** The scope for some code: as typed, else after its name. */
export function scopeFor(name: string, typed?: string): string {
  const scope = checkScope(typed ?? (slugify(name) || name));
  if (isShared(scope) || scope === "index")
    throw new BrainError(`The scope "${scope}" belongs to the whole home. Name another for this code.`);
  return scope;
}

/** Reads a repository as git sees it, or a plain folder. Nothing is written there. */
export async function readCodebase({ signal }: Context, folder: string): Promise<Codebase> {
  const isRepository = exists(join(folder, ".git"));
  const { paths, branch } = isRepository ? await listRepository(folder, signal) : { paths: listFolder(folder).files, branch: "" };
  const remote = isRepository ? await remoteOf(folder) : "";
  const structure = structureOf(basename(folder), paths, (path) => readCode(folder, path) ?? "");
  const readme = paths.find((path) => /^readme(?:\.\w+)?$/i.test(path));
  return {
    structure,
    text: formatSnapshot(structure, paths, (readme && readCode(folder, readme)) ?? ""),
    keys: { repo_url: remote, branch },
  };
}

/** Gives a scope its snapshot, its pages and its config entry, in one change. What is there already stays. */
export async function onboard(
  context: Context,
  home: Home,
  scope: string,
  code: Codebase,
  also: readonly Change[] = [],
): Promise<{ scope: string; snapshot: string; written: string[]; secrets: number; redacted: Place[] }> {
  const fields = { kind: "repo-snapshot", scope, ...code.keys };
  const material = await prepare({
    kind: "repo",
    origin: scope,
    name: scope,
    title: `The ${scope} repository`,
    text: code.text,
    stem: `sources/repos/${scope}`,
    fields,
  });
  let snapshot = "";
  let redacted: Place[] = [];
  context.signal?.throwIfAborted();
  const { written } = await applyChanges(home, async () => {
    const { snapshots, citing } = await planSources(context, home, [material]);
    const edits = snapshots.flatMap((planned) => planned.edits);
    snapshot = snapshots[0]?.path ?? "";
    redacted = snapshots[0]?.redacted ?? [];
    const pages = await listablePages(home);
    const news = [
      ...edits,
      ...queueIngest(context, { label: `the ${scope} repository`, scope, paths: [snapshot], citing }),
      logLine(context.now(), `ingest-repo: ${scope} → ${snapshot}`),
    ];
    return [
      ...(edits.length > 0 ? news : []),
      projectPage(home, scope, code, snapshot),
      ...planStatePages(home, scope, pages),
      activateScope(scope),
      ...also,
    ];
  });
  await views({ ...context, homeFolder: home.root });
  return { scope, snapshot, written, secrets: material.secrets, redacted };
}

function projectPage(home: Home, scope: string, { structure, keys }: Codebase, snapshot: string): Amendment {
  const path = `wiki/${scope}/index.md`;
  const languages = structure.languages.slice(0, 3).map(({ name }) => name);
  const about = [
    escapeMarkdown(structure.packages.find(({ manifest }) => !manifest.includes("/"))?.description ?? ""),
    `${count(structure.files, "file")}${languages.length > 0 ? `, mostly ${languages.join(", ")}` : ""} (source: ${snapshot}).`,
  ];
  const related = ["state", "roadmap", "options"].map(
    (title) => `- ${linkTo(path, { path: `wiki/${scope}/${title}.md`, title })}`,
  );
  const describe = (template: string): string =>
    addUnder(addUnder(template, /^related$/i, related.join("\n")), /^what this is$/i, about.filter(Boolean).join("\n\n"));
  return amendProjectPage(home, scope, keys, describe);
}
