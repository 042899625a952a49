import { join, relative } from "node:path";
import { freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { checkWorkflow } from "../../core/reports/workflow.ts";
import { repositoryName } from "../../core/repositories/address.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { exists } from "../../store/disk/files.ts";
import { filesMentioning, headCommit, remoteOf } from "../../store/git/repository.ts";
import { PACKAGE_ROOT, packageVersion } from "../../store/home/resources.ts";
import { replaceFiles } from "../../store/write/code.ts";
import { ALL_HOSTS, diffsOf, planSettings, setUpAgents, titlesOf } from "../agents/install.ts";
import type { Context, Person } from "../context.ts";
import { embed } from "../embedding/embed.ts";
import { moveIn, planMoveIn } from "./move-in.ts";
import type { Target } from "./target.ts";

const MAX_LISTED = 40;

/** Something that set-up does only on a yes of its own. */
interface Offer {
  question: string;
  details: string;
  /** Does it, and says what was done. */
  accept(): Promise<string> | string;
}

async function offerMoveIn(target: Target): Promise<Offer | undefined> {
  const plan = target.isInside ? await planMoveIn(target) : undefined;
  if (!plan?.moves.size) return undefined;
  const adrs = count(plan.moves.size, "original ADR");
  const files = plan.rewritten.map(({ file }) => `- ${relative(target.top, file)}`);
  return {
    question: `Move the ${adrs} into the home, so that there is one copy?`,
    details: joinLines(
      "Deletes these, whose pages are in the home. A tool that reads them there will no longer find them.",
      firstLines(
        [...plan.moves.keys()].map((path) => `- ${path}`),
        MAX_LISTED,
      ),
      files.length > 0 && ["Rewrites the links to them in:", ...firstLines(files, MAX_LISTED)],
    ),
    accept() {
      moveIn(target.top, plan);
      return `Moved ${adrs} into the home, and rewrote links in ${count(files.length, "file")}.`;
    },
  };
}

/** `OWNER/REPO`, for a checkout whose origin is on GitHub. */
async function nameOnGitHub(folder: string): Promise<string | undefined> {
  return exists(join(folder, ".git")) ? /^github\.com\/(.+)/.exec(repositoryName(await remoteOf(folder)))?.[1] : undefined;
}

async function offerWorkflow({ top, home, scope, isInside }: Target): Promise<Offer | undefined> {
  const isElsewhere = (await remoteOf(top)) !== "" && !(await nameOnGitHub(top)) && !exists(join(top, ".github"));
  if (isElsewhere || (await filesMentioning(top, ["pi-brain"], ".github/workflows")).length > 0) return undefined;
  const own = await nameOnGitHub(PACKAGE_ROOT);
  const text = checkWorkflow({
    action: own ? `${own}@${await headCommit(PACKAGE_ROOT)}` : `OWNER/pi-brain@v${packageVersion()}`,
    separate: isInside ? undefined : { repository: (await nameOnGitHub(home.root)) ?? "OWNER/brain", scope },
  });
  const path = freePath(".github/workflows/pi-brain", (taken) => exists(join(top, taken)), ".yml");
  return {
    question: `Add ${path}, which holds each pull request to the constraints?`,
    details: text,
    accept() {
      replaceFiles([{ file: join(top, path), before: undefined, after: text }], top);
      return joinLines(
        `Wrote ${path}.`,
        text.includes('"OWNER/') && "Replace OWNER/… in it with where that repository is on GitHub.",
        !isInside && "It needs the secret BRAIN_TOKEN, with access to the home.",
      );
    },
  };
}

function offerAgents({ top, paths }: Target): Offer | undefined {
  const used = ALL_HOSTS.filter((host) =>
    paths.some((path) => path.startsWith(`.${host}/`) || path === `${host.toUpperCase()}.md`),
  );
  const hosts = used.length > 0 ? used : ALL_HOSTS;
  const settings = planSettings(top, hosts, true);
  if (settings.length === 0) return undefined;
  return {
    question: `Give ${titlesOf(hosts)} the brain's hooks and tools in this repository?`,
    details: diffsOf(top, settings),
    accept: async () => (await setUpAgents(top, hosts, settings)).text,
  };
}

const OFFERS = [offerWorkflow, offerAgents, offerMoveIn];

/** Asks about each offer in turn, and says what came of them. */
export async function makeOffers(person: Person, target: Target): Promise<string[]> {
  const done: string[] = [];
  for (const prepare of OFFERS) {
    const offer = await prepare(target);
    if (offer && (await person.confirm(offer.question, offer.details))) done.push(await offer.accept());
  }
  return done;
}

/** `embed` asks for its own yes. After a no or a failed download, set-up goes on and `hint` says how to do it later. */
export async function offerMeaning(context: Context, hint: string): Promise<string> {
  try {
    const { text, exitCode } = await embed(context);
    return exitCode ? hint : text;
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    return joinLines(error.message, hint);
  }
}
