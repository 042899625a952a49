import { basename } from "node:path";
import { type BrainError, inFile } from "../../core/errors.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { joinLines, oneLine, slugify } from "../../core/text.ts";
import { setYamlKeys } from "../../core/yaml/write.ts";
import { realPath, resolvePath } from "../../store/disk/files.ts";
import { repositoryRoot } from "../../store/git/repository.ts";
import { readConfig } from "../../store/home/config.ts";
import { type Home, homeAt, isHome } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { installHookIn } from "../commits/hook.ts";
import type { Context, Outcome, Person } from "../context.ts";
import { createHome } from "../home/init.ts";
import { activateScope, linkProject } from "../home/link.ts";
import { planScaffold } from "../home/scaffold.ts";
import { checkScope } from "../pages/locate.ts";

const HERE = "Make a home in this folder";
const ELSEWHERE = "Make a home in another folder, and point this project at it";
const EXISTING = "Point this project at an existing home";

const CANCELLED: Outcome = { text: "Set-up was cancelled. Nothing was changed.", data: {}, exitCode: 2 };

/** Set-up where there is no code to go by: in a home, in a folder outside git, or behind a pointer that leads nowhere. */
export async function setUpByQuestions(
  context: Context,
  person: Person,
  current: Home | BrainError | undefined,
): Promise<Outcome> {
  if (current && "root" in current) return configure(context, person, current.root);
  // A home made here would stay hidden behind the broken pointer, so only the choices that replace it are offered.
  const choice = await person.choose(joinLines("Set up pi-brain", current?.message), [
    ...(current ? [] : [HERE]),
    ELSEWHERE,
    EXISTING,
  ]);
  if (choice === undefined) return CANCELLED;
  if (choice === HERE) return configure(context, person, context.cwd);

  const project = realPath((await repositoryRoot(context.cwd)) ?? context.cwd);
  const typed = await answer(person, "Path of the home", "../brain");
  if (typed === undefined) return CANCELLED;
  const folder = resolvePath(context.cwd, typed);
  if (choice === EXISTING) homeAt(folder, "Your answer");
  const scope = await answer(person, "Scope name for this project", slugify(basename(project)));
  if (scope === undefined) return CANCELLED;
  const name = checkScope(scope);
  const made = choice === ELSEWHERE ? await configure(context, person, folder) : undefined;
  if (made === CANCELLED) return CANCELLED;
  const home = homeAt(folder, "Your answer");
  await linkProject(home, name, project);
  const text = joinLines(
    made?.text,
    `This project is the scope ${name} of the home ${home.root}.`,
    await offerHook(person, home, project),
  );
  return { text, data: { home: home.root, scope: name }, reloads: true };
}

/** An empty answer takes the default. */
async function answer(person: Person, question: string, byDefault: string): Promise<string | undefined> {
  const typed = await person.input(byDefault ? `${question} [${byDefault}]` : question, byDefault);
  return typed === undefined ? undefined : oneLine(typed) || byDefault;
}

async function configure(context: Context, person: Person, folder: string): Promise<Outcome> {
  const existing = isHome(folder) ? readConfig({ root: folder }) : undefined;
  const org = await answer(person, "Organisation name", existing?.org ?? basename(folder));
  if (org === undefined) return CANCELLED;
  const repos = await answer(person, "Repositories to add, with commas between them (optional)", "");
  if (repos === undefined) return CANCELLED;
  const scopes = repos
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(checkScope);

  const home = existing ? { root: realPath(folder) } : await createHome(context, folder, org);
  await applyChanges(home, [
    ...planScaffold(home, org),
    { path: CONFIG, amend: (text = "") => inFile(CONFIG, () => setYamlKeys(text, { org })) },
    ...scopes.map(activateScope),
  ]);
  const text = joinLines(
    `${existing ? "Updated the" : "Made a"} home for ${org} in ${home.root}.`,
    await offerHook(person, home, home.root),
  );
  return { text, data: { home: home.root }, reloads: true };
}

async function offerHook(person: Person, home: Home, folder: string): Promise<string | undefined> {
  if (!(await repositoryRoot(folder))) return undefined;
  const wanted = await person.confirm(
    "Install the pre-commit hook?",
    `It checks each commit in ${folder}. An existing hook keeps running.`,
  );
  return wanted ? (await installHookIn(home, folder)).text : undefined;
}
