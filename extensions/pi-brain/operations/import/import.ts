import { BrainError } from "../../core/errors.ts";
import { FORMAT_NAMES } from "../../core/import/recognise.ts";
import { PERSONAL_SCOPE } from "../../core/notes/note.ts";
import { count, joinLines } from "../../core/text.ts";
import { withTightHeap } from "../../store/disk/heap.ts";
import { type Home, personalFolder } from "../../store/home/home.ts";
import { type Context, declined, type Outcome, optionalHome, requireHome, requirePerson } from "../context.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { checkScope } from "../pages/locate.ts";
import { keepHint, redactorFor } from "../secrets/keep.ts";
import { views } from "../sync/sync.ts";
import { applyImport, textOfPage } from "./apply.ts";
import { describePlan, formatAmounts, listPages } from "./describe.ts";
import { type Folder, surveyFolder } from "./folder.ts";
import { type ImportPlan, planImport } from "./plan.ts";

interface Input {
  folder: string;
  scope?: string;
  as?: "adrs" | "notes";
  unstated?: "draft" | "accepted";
  dry_run?: boolean;
  keep_secrets?: boolean;
}

const LARGE = 2000;

export async function importFolder(context: Context, input: Input): Promise<Outcome> {
  const folder = surveyFolder(context.cwd, input.folder, input.as, optionalHome(context)?.root);
  const run = (): Promise<Outcome> => importSurveyed(context, folder, input);
  return folder.pages.length < LARGE ? run() : withTightHeap(run);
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

  const plan = await planImport(
    context,
    home,
    folder,
    scope,
    input.unstated ?? "draft",
    redactorFor(context, input.keep_secrets),
  );
  const what = formatAmounts(plan);
  const { origin } = plan;
  const change = `${what} from ${origin} into ${isPersonal ? `your personal brain (${home.root})` : `${plan.shelf}/`}`;
  const details = joinLines(describePlan(plan), keepHint(context, plan.secrets));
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
    sealed.map((page) => `\n=== ${page.path}\n${textOfPage(page)}`),
  );
  if (person && !(await person.confirm(question, shown))) return declined();

  context.progress?.(`Writing ${what}`);
  context.signal?.throwIfAborted();
  if (isPersonal) await writablePersonalHome(context);
  await applyImport(context, home, plan);
  // The catalog now reads every page again. Left to the garbage collector, these would still be in memory then.
  for (const { bytes } of plan.pages) bytes.buffer.transfer(0);
  context.progress?.("Indexing");
  await views({ ...context, homeFolder: home.root });
  return {
    text: joinLines(`Imported ${change}.`, sealed.length > 0 && `Sealed ${count(sealed.length, "page")}.`, details),
    data,
  };
}

function dataOf({ format }: Folder, { root }: Home, plan: ImportPlan, dryRun: boolean): object {
  const { unchanged, skipped, remarks, secrets, redacted } = plan;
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
    redacted,
  };
}
