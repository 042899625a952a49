import { basename, join, relative } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { late } from "../../core/late.ts";
import { CONFIG, POINTER, toPosix } from "../../core/pages/paths.ts";
import { redactionNotice } from "../../core/secrets/notice.ts";
import { clip, count, firstLines, joinLines } from "../../core/text.ts";
import { findHook, hookFault } from "../../store/commits/hook.ts";
import { exists, isFolder, listNames, pathWithin, realPath } from "../../store/disk/files.ts";
import { inMainCheckout } from "../../store/git/main-checkout.ts";
import { findHome, type Home, INNER_HOME, isHome } from "../../store/home/home.ts";
import { listCode } from "../../store/repositories/code-index.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { citingCommits, historyMark } from "../../store/why/history.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { installHookIn } from "../commits/hook.ts";
import { type Context, declined, type Outcome, type Person } from "../context.ts";
import { offerEmbedding } from "../embedding/state.ts";
import { createHome } from "../home/init.ts";
import { linkProject, nameScopeAfter } from "../home/link.ts";
import { planRules } from "../import/rules.ts";
import { views } from "../sync/sync.ts";
import { applyDecisions, describeDecisions, planDecisions } from "./decisions.ts";
import { summarize } from "./summary.ts";

const MAX_LISTED = 40;

/** Shows one plan for a code repository, and carries it out on one yes. Only what is missing is planned. */
export async function setUpRepository(
  context: Context,
  person: Person,
  top: string,
  named: string | undefined,
): Promise<Outcome> {
  const home = { root: realPath(named ?? join(top, INNER_HOME)) };
  const isNew = !isHome(home.root);
  if (isNew) refuseOccupied(home.root);
  const homePath = pathWithin(top, home.root);
  const isInside = homePath !== undefined && !exists(join(home.root, ".git"));
  const known = isNew ? undefined : await findRepositories(home, top, context.env);
  const scope = known?.scope ?? (await nameScopeAfter(top));
  const paths = (await listCode(top)).filter((path) => !(homePath && path.startsWith(`${homePath}/`)));
  const target = { top, home, scope, paths, isInside };

  context.progress?.("Looking for decisions and rules");
  const decisions = await planDecisions(context, target);
  const rules = await planRules(context, home, top, paths, scope);
  const needsLink = !known?.scope || pointsElsewhere(top, home);
  const hook = (await hookFault(top)) || needsLink ? await findHook(top) : undefined;
  const shown = (file: string): string => toPosix(relative(context.cwd, file));
  const steps = [
    isNew &&
      (isInside
        ? `Make the home in ${homePath}/, as part of this repository.`
        : `Make a home in ${home.root}, as a repository of its own.`),
    needsLink &&
      `Link this code to ${isNew ? "it" : `the home ${home.root}`} as the scope ${scope}, by ${POINTER}.${isInside ? " Add the home to .prettierignore and .markdownlintignore." : ""}`,
    ...describeDecisions(decisions),
    rules.drafts.length > 0 &&
      joinLines(
        `Draft ${count(rules.drafts.length, "constraint")} from the agents' instructions. None binds until you approve it.`,
        firstLines(
          rules.drafts.map(({ from, title }) => `- ${from}: ${clip(title, 90)}`),
          MAX_LISTED,
        ),
        redactionNotice(rules.redacted.length, rules.redacted),
      ),
    hook && `Install the commit hook in ${shown(hook.manager?.file ?? hook.file)}.`,
  ].filter((step) => typeof step === "string");
  const numbered = steps.map((step, index) => `${index + 1}. ${step.replaceAll("\n", "\n   ")}`);
  const plan = joinLines(
    numbered,
    "Nothing is committed.",
    isNew && !named && "To join or make a separate home instead, say no and run `setup <its folder>`.",
  );
  if (steps.length > 0 && !(await person.confirm(`Set up pi-brain in ${basename(top)}?`, plan))) return declined();

  context.progress?.("Setting up");
  if (isNew) await createHome(context, home.root, basename(inMainCheckout(top)), isInside);
  if (needsLink) await linkProject(home, scope, top);
  const inHome = { ...context, homeFolder: home.root };
  // git reads the history for `why` in a process of its own, while the pages are written.
  const history = decisions.length > 0 && citingCommits(home, top, await historyMark(top));
  await Promise.all([applyDecisions(inHome, target, decisions), history]);
  if (rules.drafts.length > 0)
    await applyChanges(home, [
      ...rules.changes,
      logLine(context.now(), `setup: drafted ${count(rules.drafts.length, "constraint")}`),
    ]);
  await views(inHome);
  if (hook) await installHookIn(home, top);
  const offers = person.isScript ? undefined : await late(() => import("./offers.ts"));
  const offered = await offers?.makeOffers(person, target);
  const hint = offerEmbedding(context.isTyped ? "/brain:embed" : "pi-brain embed");
  const embedding = hint && offers ? await offers.offerMeaning(inHome, hint) : hint;

  const summary = await summarize(inHome, target);
  // As in a teammate's clone, where there is nothing to commit.
  const isHookAlone = steps.length === 1 && hook && !hook.manager && !offered?.length;
  const request = joinLines(rules.drafts.map(({ path }) => `- ${join(home.root, path)}`));
  return {
    text: joinLines(
      steps.length === 0
        ? `pi-brain is set up in ${basename(top)}, and there is nothing new to add.`
        : `Set up pi-brain in ${basename(top)}.`,
      // Nobody has read the plan yet, and it says what was sealed and what was redacted.
      person.isScript && numbered,
      offered,
      embedding,
      summary.text,
      steps.length > 0 &&
        `Next: ${isHookAlone ? "" : `commit${isInside ? "" : " here and in the home"}, and `}try \`pi-brain why <file>\`.`,
    ),
    data: {
      home: home.root,
      scope,
      imported: decisions.flatMap(({ plan }) => plan.pages).length,
      drafted: rules.drafts.length,
      ...summary.data,
    },
    reloads: true,
    ...(request && context.openModel && { handoff: { skill: "brain-enforce", request } }),
  };
}

function pointsElsewhere(top: string, home: Home): boolean {
  try {
    return findHome(top, {})?.root !== home.root;
  } catch (error) {
    if (error instanceof BrainError) return true;
    throw error;
  }
}

/** Some repositories have code in a folder of that name. */
function refuseOccupied(folder: string): void {
  const names = listNames(folder).filter(
    (name) => ![".git", ".brain", ".DS_Store", "wiki", "sources", "log", CONFIG].includes(name),
  );
  if (exists(folder) && (!isFolder(folder) || names.length > 0))
    throw new BrainError(`${folder} is in use, and is not a home. Name another folder for it, as in \`setup docs/brain\`.`);
}
