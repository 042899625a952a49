import type { Actor } from "../core/actor.ts";
import { BrainError } from "../core/errors.ts";
import type { Choice, Reply, Request, StepListener } from "../core/models/run.ts";
import { findHome, type Home, homeAt, NO_HOME } from "../store/home/home.ts";

/** A person at a door. Every answer is `false` or `undefined` if they dismiss the question. */
export interface Person {
  /** They said yes in advance, with `--yes`. That takes the defaults, and declines whatever is only offered. */
  isScript?: true;
  /** Shows the whole of `body`, which may be a page or a diff. */
  confirm(title: string, body: string): Promise<boolean>;
  choose(title: string, options: readonly string[], body?: string): Promise<string | undefined>;
  input(title: string, placeholder?: string): Promise<string | undefined>;
  edit(title: string, text: string): Promise<string | undefined>;
}

/** The person's models, as a door offers them. */
export interface Model {
  /** The model that answers a request for `wanted`: that one if it is available, else the current one. */
  choose(wanted?: string): Promise<Choice | undefined>;
  /** Runs one child agent to its end. A failure or an abort is part of the reply, with what was written until then. */
  run(request: Request, signal: AbortSignal, onStep?: StepListener): Promise<Reply>;
  /** The program and arguments of a headless pi with the same models, for work that outlives this process. */
  command(): string[];
  /** Says that the work is over and its results are stored. */
  close(): void;
}

/** What a door hands to an operation. */
export interface Context {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Set by the door, never by a parameter. */
  actor: Actor;
  /** Absent when there is nobody to ask. */
  person?: Person | undefined;
  /** A home named outright, as by `--home`. */
  homeFolder?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Reports on long work, in one line that replaces the last. */
  progress?: ((text: string) => void) | undefined;
  /** Tells the person something now, ahead of the outcome. */
  announce?: ((text: string) => void) | undefined;
  /** Absent at a door without models of its own. Use it through `withRunner`, which then starts a headless pi. */
  openModel?: (() => Promise<Model>) | undefined;
  /** Where the running pi saves conversations. Absent at other doors, which go by pi's settings. */
  conversationFolders?: (() => string[]) | undefined;
  /** Goes on with work after the operation has returned, and shows its outcome. Absent where the process would end first. */
  inBackground?: ((name: string, work: (context: Context) => Promise<Outcome>) => void) | undefined;
  /** The person can do nothing else at this door until the operation returns. */
  holdsInput?: boolean | undefined;
  /** The command was typed at pi's prompt, which has no `--yes`. */
  isTyped?: boolean | undefined;
  /** The caller is another agent, whose host confines its reading. A tool that only reads must not be a way around that. */
  staysInProject?: boolean | undefined;
  /** Names the agent's conversation, for a call that it makes. */
  conversation?: string | undefined;
  /** The texts that the model has read or written, where the host can give them. */
  transcript?: (() => readonly string[]) | undefined;
  now(): Date;
}

/** What an operation gives back to its door. */
export interface Outcome<Data extends object = object> {
  /** For a person or a model to read. Its first line can stand alone. */
  text: string;
  /** What `--json` prints. */
  data: Data;
  /** 1: a check found errors. 2: the job could not be done, as when the person said no. */
  exitCode?: 1 | 2;
  /** Though it exits 2, its text is the report that was asked for, and no error. */
  isReport?: boolean;
  /** Work for the model to go on with, where the door has one: a skill's name and what to apply it to. */
  handoff?: { skill: string; request: string };
  /** The home was made or moved, so pi must load its tools and skills again. */
  reloads?: boolean;
}

export function optionalHome({ cwd, env, homeFolder }: Context): Home | undefined {
  return homeFolder === undefined ? findHome(cwd, env) : homeAt(homeFolder, "--home");
}

export function requireHome(context: Context): Home {
  const home = optionalHome(context);
  if (!home) throw new BrainError(NO_HOME);
  return home;
}

/** The person, for work that cannot go on without one. `what` completes "… needs a person's yes". */
export function requirePerson({ person, actor }: Context, what: string): Person {
  if (person) return person;
  const next =
    actor === "person"
      ? "Run it in a terminal or in interactive pi, or pass --yes to the CLI."
      : "Ask them to run it themselves.";
  throw new BrainError(`${what} needs a person's yes, and there is nobody to ask here. ${next}`);
}

/** The outcome when the person says no. */
export function declined(): Outcome {
  return { text: "The person said no. Nothing was changed.", data: { declined: true }, exitCode: 2 };
}
