import { describePage } from "../../core/catalog/describe.ts";
import type { Amendment } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { bodyOf } from "../../core/markdown/split.ts";
import { estimateRuns, formatEstimate } from "../../core/models/estimate.ts";
import { formatUsage } from "../../core/models/run.ts";
import { isPage, placeOf } from "../../core/pages/paths.ts";
import { addContribution, type Contribution } from "../../core/personas/rfc.ts";
import { redactionNotice } from "../../core/secrets/notice.ts";
import { clip, joinLines, localDate, slugify } from "../../core/text.ts";
import { authorName } from "../../store/git/repository.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { LEDGER } from "../../store/models/ledger.ts";
import { type Applied, applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { groundingFor } from "../models/grounding.ts";
import { agreeOnCost, agreeOnLimits } from "../models/limits.ts";
import { localPathRemover } from "../models/reach.ts";
import { requireAsked, withRunner } from "../models/runner.ts";
import { keepable } from "../notes/text.ts";
import { checkScope, locate } from "../pages/locate.ts";
import { consult, creditFor, findPersona } from "./personas.ts";

/** How much of an RFC a persona is handed. It can read the rest. */
const MAX_RFC_LENGTH = 60_000;

function requireOpen(path: string, text: string | undefined): string {
  if (text === undefined)
    throw new BrainError(`${path} is gone, so nothing was added. A model's answers are kept in ${LEDGER}/.`);
  if (describePage(path, text).seal !== "none")
    throw new BrainError(`${path} was settled by a person, and more text would break its seal. Start a new RFC.`);
  return text;
}

/** A change to an RFC as it is at the moment of writing, so that parallel ones all stay. */
export function amendRfc(path: string, change: (rfc: string) => string): Amendment {
  return { path, amend: (text) => change(requireOpen(path, text)) };
}

function findRfc(context: Context, home: Home, scope: string, slug: string): string {
  const path = [`wiki/${scope}/rfcs/${slug}`, `wiki/${scope}/rfcs/${slugify(slug)}`, slug]
    .map((typed) => locate(context, home, typed))
    .find((found) => found && isPage(found) && placeOf(found).shelf === "rfcs");
  if (path) return path;
  throw new BrainError(
    `There is no RFC "${slug}" in wiki/${scope}/rfcs/. Start one with \`new rfc ${scope} <title>\` or \`collaborate\`.`,
  );
}

export interface ContributeInput {
  scope: string;
  slug: string;
  /** A persona's name, or `human`. */
  persona: string;
  prompt: string;
}

export async function contribute(context: Context, input: ContributeInput): Promise<Outcome> {
  const home = requireHome(context);
  const scope = checkScope(input.scope);
  const path = findRfc(context, home, scope, input.slug);
  const rfc = requireOpen(path, readHomeFile(home, path));
  const { text: task, secrets } = await keepable((await localPathRemover(context, home))(input.prompt.trim()));
  const save = (contribution: Omit<Contribution, "date">): Promise<Applied> =>
    applyChanges(home, [
      amendRfc(path, (text) => addContribution(text, { ...contribution, date: localDate(context.now()) })),
      logLine(context.now(), `rfc-contribute: ${contribution.author} to ${path}`),
    ]);

  if (input.persona.toLowerCase() === "human") {
    requireAsked(context, "contribute as human");
    const author = `human (${await authorName(home.root)})`;
    const { redacted } = await save({ author, text: task });
    return { text: joinLines(`Added your words to ${path}.`, redactionNotice(secrets, redacted)), data: { path, author } };
  }

  const author = findPersona(home, input.persona);
  const asked = `<rfc path="${path}">\n${clip(bodyOf(rfc).trim(), MAX_RFC_LENGTH)}\n</rfc>\n\nTask: ${task}`;
  const tokens = estimateRuns([asked]);
  const cost = `Asking ${author} takes about ${formatEstimate(tokens)}`;
  if (!(await agreeOnCost(context, await agreeOnLimits(context, home), tokens, cost))) return declined();
  return withRunner(context, home, async (runner) => {
    context.progress?.(`${author}: starting`);
    await runner.requireModel();
    const grounding = await groundingFor(context, home, scope, `${task}\n${rfc}`);
    const prompt = `${grounding}\n\n${asked}`;
    const opinion = await consult(runner, home, author, prompt, (step) => context.progress?.(`${author}: ${step}`));
    const { text, error, usage, notes } = opinion;
    if (text.trim() === "") throw new BrainError(`${author} failed, so ${path} is unchanged. ${error}`);
    await save({ author, task, text, credit: creditFor(opinion) });
    return {
      text: joinLines(
        `Added ${author}'s answer to ${path}: ${formatUsage(usage)}.`,
        error && `It is unfinished. ${error}`,
        notes,
        `\n${text}`,
      ),
      data: { path, author, text, usage, error },
      ...(error && { exitCode: 2 }),
    };
  });
}
