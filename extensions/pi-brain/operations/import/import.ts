import { basename } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Change } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { FORMAT_NAMES } from "../../core/import/recognise.ts";
import { PERSONAL_SCOPE } from "../../core/notes/note.ts";
import { redactionNotice } from "../../core/secrets/redact.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { type Home, personalFolder } from "../../store/home/home.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { planSeals } from "../approval/seals.ts";
import { type Context, declined, type Outcome, optionalHome, requireHome, requirePerson } from "../context.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { checkScope } from "../pages/locate.ts";
import { views } from "../sync/sync.ts";
import { type Folder, surveyFolder } from "./folder.ts";
import { type ImportPlan, planImport } from "./plan.ts";

interface Input {
  folder: string;
  scope?: string;
  as?: "adrs" | "notes";
  unstated?: "draft" | "accepted";
  dry_run?: boolean;
}

const LISTED = 20;
const LARGE = 2000;
const decoder = new TextDecoder();

export async function importFolder(context: Context, input: Input): Promise<Outcome> {
  const folder = surveyFolder(context.cwd, input.folder, input.as, optionalHome(context)?.root);
  if (folder.pages.length < LARGE) return importSurveyed(context, folder, input);
  // V8 lets the heap reach four times what is live, and a large vault makes enough garbage to fill that.
  setFlagsFromString("--heap-growing-percent=50");
  return importSurveyed(context, folder, input).finally(() => setFlagsFromString("--heap-growing-percent=0"));
}

async function importSurveyed(context: Context, folder: Folder, input: Input): Promise<Outcome> {
  // What one person kept for themselves never reaches a team's home by default, whichever scope is typed.
  const isPersonal =
    folder.format === "pi-weave" || folder.format === "pi-pai-lite" || (input.scope === PERSONAL_SCOPE && !context.homeFolder);
  if (!isPersonal && !input.scope)
    throw new BrainError(
      `Missing the scope for this ${FORMAT_NAMES[folder.format]}. Usage: import <folder> <scope>, such as org.`,
    );
  const scope = isPersonal ? PERSONAL_SCOPE : checkScope(input.scope ?? "");
  const home = isPersonal ? { root: personalFolder(context.env) } : requireHome(context);

  const plan = await planImport(context, home, folder, scope, input.unstated ?? "draft");
  const what = formatAmounts(plan);
  const origin = `the ${FORMAT_NAMES[folder.format]} ${basename(folder.root)}`;
  const change = `${what} from ${origin} into ${isPersonal ? `your personal brain (${home.root})` : `${plan.shelf}/`}`;
  const details = formatDetails(plan);
  const data = dataOf(folder, home, plan, input.dry_run === true);
  if (!what) return { text: joinLines(`Nothing new to import from ${origin}.`, details), data };
  if (input.dry_run) return { text: joinLines(`Would import ${change}. Nothing was written.`, listPages(plan), details), data };

  const sealed = plan.pages.filter(({ seals }) => seals);
  const replacesAdr = folder.format === "adrs" && plan.pages.some(({ before }) => before !== undefined);
  const person =
    sealed.length > 0 || replacesAdr ? requirePerson(context, "Importing ADRs that count as approved") : context.person;
  const question = `Import ${what}${sealed.length > 0 ? `, and approve ${sealed.length} as shown` : ""}?`;
  const shown = joinLines(
    `Imports ${change}.`,
    listPages(plan),
    details,
    sealed.map(({ path, bytes }) => `\n=== ${path}\n${decoder.decode(bytes)}`),
  );
  if (person && !(await person.confirm(question, shown))) return declined();

  context.progress?.(`Writing ${what}`);
  context.signal?.throwIfAborted();
  if (isPersonal) await writablePersonalHome(context);
  await applyChanges(home, [...(await changesOf(context, home, plan)), logLine(context.now(), `import: ${what} from ${origin}`)]);
  // The catalog now reads every page again. Left to the garbage collector, these would still be in memory then.
  for (const { bytes } of plan.pages) bytes.buffer.transfer(0);
  context.progress?.("Indexing");
  await views({ ...context, homeFolder: home.root });
  return {
    text: joinLines(`Imported ${change}.`, sealed.length > 0 && `Sealed ${count(sealed.length, "page")}.`, details),
    data,
  };
}

async function changesOf(context: Context, home: Home, plan: ImportPlan): Promise<Change[]> {
  const isText = ({ before, seals }: ImportPlan["pages"][number]): boolean => seals || before !== undefined;
  const updates = plan.pages
    .filter(isText)
    .map(({ path, before, bytes, seals }) => ({ path, before, after: decoder.decode(bytes), approves: seals }));
  const sealing = await planSeals(
    context,
    home,
    updates.filter(({ approves }) => approves),
    { via: "import" },
  );
  const pages: Change[] = [
    ...plan.pages.filter((page) => !isText(page)).map(({ path, bytes }) => ({ path, bytes })),
    ...updates.filter(({ approves }) => !approves).map((edit) => ({ ...edit, verbatim: true })),
    ...sealing.pages.map(({ path, before, text }) => ({ path, before, after: text, verbatim: true })),
    ...sealing.changes,
  ];
  return [...pages, ...plan.attachments, ...plan.memory];
}

/** `12 ADRs (9 accepted, 3 draft) and 2 attachments`, or "" if there is nothing. */
function formatAmounts({ shelf, pages, attachments, memory }: ImportPlan): string {
  const statuses = [...Map.groupBy(pages, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
  return new Intl.ListFormat("en").format(
    [
      pages.length > 0 &&
        (shelf.endsWith("/adrs") ? `${count(pages.length, "ADR")} (${statuses.join(", ")})` : count(pages.length, "note")),
      attachments.length > 0 && count(attachments.length, "attachment"),
      memory.length > 0 && count(memory.length, "memory file"),
    ].filter((part) => part !== false),
  );
}

function listPages({ pages, memory, attachments }: ImportPlan): string[] {
  const lines = pages.map(({ path, status, before }) => `- ${path}${status && ` [${status}]`}${before ? " (updated)" : ""}`);
  return firstLines([...lines, ...[...memory, ...attachments].map(({ path }) => `- ${path}`)], 10 * LISTED, "--json lists all");
}

function formatDetails({ pages, unchanged, unstated, remarks, skipped, secrets }: ImportPlan): string {
  const list = (title: string, items: readonly Skipped[]): string[] =>
    items.length === 0
      ? []
      : [
          title,
          ...firstLines(
            items.map(({ path, cause }) => `- ${path}: ${cause}`),
            LISTED,
            "--json lists all",
          ),
        ];
  const updated = pages.filter(({ before }) => before !== undefined).length;
  return joinLines(
    updated > 0 && `${count(updated, "page replaces", "pages replace")} what an earlier import wrote, which nobody had edited.`,
    unchanged > 0 && `${count(unchanged, "file is", "files are")} there already.`,
    unstated > 0 &&
      `${count(unstated, "ADR states no status, and is a draft", "ADRs state no status, and are drafts")}. Approve them with \`pi-brain review\`, or import again with --unstated accepted.`,
    redactionNotice(secrets),
    list("Worth a look:", remarks),
    list("Skipped:", skipped),
  );
}

function dataOf({ format }: Folder, { root }: Home, plan: ImportPlan, dryRun: boolean): object {
  const { unchanged, skipped, remarks, secrets } = plan;
  return {
    format,
    home: root,
    dry_run: dryRun,
    pages: plan.pages.map(({ from, path, status, seals }) => ({ from, path, ...(status && { status, sealed: seals }) })),
    attachments: plan.attachments.map(({ path }) => path),
    memory: plan.memory.map(({ path }) => path),
    unchanged,
    skipped,
    remarks,
    secrets,
  };
}
