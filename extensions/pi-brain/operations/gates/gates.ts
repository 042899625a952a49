import { digestOf } from "../../core/digest.ts";
import { messageOf } from "../../core/errors.ts";
import { formatProblem, type Problem } from "../../core/problems.ts";
import { adviceFor, whatAndRule, withoutRepeats } from "../../core/rules/findings.ts";
import type { Finding } from "../../core/rules/judge.ts";
import { nameRule } from "../../core/rules/rules.ts";
import { byCodePoint, firstLines, joinLines } from "../../core/text.ts";
import { grantsFile } from "../../store/approval/grants.ts";
import { readBytes, realPath } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { type Checkout, readCheckout, rulesInGit } from "../commits/checkout.ts";
import type { Context } from "../context.ts";
import { gateCommand } from "./command.ts";
import { isForbidden, noticesOf } from "./notices.ts";
import { noteOnRead } from "./read-note.ts";
import { SeenPages } from "./seen.ts";
import { type Baseline, blindSpotsOf, compareWith, takeBaseline } from "./shell-watch.ts";
import { gateWrite, type Write } from "./write.ts";

const MAX_FINDINGS = 15;

/** What is kept about a tool call from its check until its result. */
interface OpenCall {
  /** What a write will leave. */
  write?: { file: string; text: string };
  /** What to add to its result. */
  note?: string;
  baseline?: Baseline;
}

/** What to add to a call's result. The host shows `warning` to the person. */
export interface Report {
  note: string;
  warning?: string;
}

function formatViolation(finding: Finding, index: number, all: readonly Finding[]): string {
  const { path, line, force, rule } = finding;
  const what =
    force === "asks"
      ? `${path}: changed with no commitment that authorizes it, against the constraint ${nameRule(rule)}`
      : `${path}:${line}: ${finding.identity ? "" : "the change "}${whatAndRule(finding)}`;
  return all[index - 1]?.rule === rule ? what : `${what}. ${adviceFor(finding)}`;
}

/** JSON has turned each `undefined` value into `null`. */
const mapOf = (entries: [string, unknown][]): Map<string, unknown> =>
  new Map(entries.map(([key, value]) => [key, value ?? undefined]));

const digestOnDisk = (file: string): string => digestOf(readBytes(file) ?? "");

/**
 * Stands between an agent and its file and shell tools, for one conversation, in any host.
 * `call` is the host's id for a tool call: each `before…` that lets a call through is followed by `afterCall` with the same id.
 */
export class Gates {
  seen = new SeenPages();
  /** Once set, it stays: removing the pointer or the config must not lift the gates. */
  home: Home | undefined;
  #calls = new Map<string, OpenCall>();
  /** The digests of what this turn's checked writes left, so that a shell call beside them is not blamed for it. */
  #written = new Map<string, string>();
  /** Only saves the next baseline from reading unchanged files again. */
  #lastBaseline: Baseline | undefined;
  /** The digest of the rules on disk when git last had nothing to add to them, so that git need not be asked at each call. */
  #completeRules = "";

  /** The state as JSON, for a host that starts a process for each hook. */
  save(): string {
    const state = {
      seen: this.seen.pages,
      home: this.home,
      calls: this.#calls,
      written: this.#written,
      rules: this.#completeRules,
    };
    return JSON.stringify(state, (_key, value) => (value instanceof Map ? { $map: [...value] } : value));
  }

  static restore(json: string): Gates {
    const { seen, home, calls, written, rules } = JSON.parse(json, (_key, value) => (value?.$map ? mapOf(value.$map) : value));
    const gates = new Gates();
    [gates.seen, gates.home, gates.#calls, gates.#written] = [new SeenPages(seen), home, calls, written];
    gates.#completeRules = rules;
    return gates;
  }

  /** The model is about to read the results of its last calls. */
  startTurn(): void {
    this.seen.deliver();
    this.#calls.clear();
    this.#written.clear();
  }

  /** A file's text once the writes that were let through have run. A host may check a whole batch before it runs any of it. */
  expectedText(file: string): string | undefined {
    return this.#planned().get(realPath(file)) ?? readBytes(file)?.toString();
  }

  #planned(): Map<string, string> {
    return new Map([...this.#calls.values()].flatMap(({ write }) => (write ? [[write.file, write.text]] : [])));
  }

  /** The same rules as the hook has: a committed constraint holds until a person's seal retires it, even if its page is deleted. */
  #checkout(context: Context, home: Home): Promise<Checkout> {
    const top = findRepositoryRoot(context.cwd) ?? context.cwd;
    return readCheckout(context, home, top, {}, async (current, projects) => {
      const digest = digestOf(current.map(({ page }) => page.path + page.digest).join() + JSON.stringify(projects));
      if (digest === this.#completeRules) return { rules: [], projects: [], incoming: [] };
      const found = await rulesInGit(home, top, current);
      const hasMoved = found.projects.some(
        (old) => !projects.some(({ scope, path }) => scope === old.scope && path === old.path),
      );
      if (found.rules.length === 0 && !hasMoved && !found.failure) this.#completeRules = digest;
      return found;
    });
  }

  /** Why a pass may not mean that all the rules were applied. Each reason is given once. */
  #gapsIn(problems: readonly Problem[]): string {
    const gaps = problems.map(formatProblem).filter((gap) => this.seen.isNews(gap));
    return gaps.length === 0 ? "" : joinLines("Tell the person:", gaps);
  }

  /** Why the write may not happen, or the text to write, which can differ from what was asked. */
  async beforeWrite(context: Context, call: string, write: Write): Promise<{ blocked: string } | { text: string }> {
    const { home } = this;
    const governed = home && { home, checkout: await this.#checkout(context, home) };
    const result = await gateWrite(context, governed, this.seen, { ...write, planned: this.#planned() });
    if ("blocked" in result) return result;
    const file = realPath(write.file);
    const note = joinLines(result.note, governed && this.#gapsIn(governed.checkout.problems));
    this.#calls.set(call, { write: { file, text: result.text }, note });
    this.#written.set(file, digestOf(result.text));
    if (home && result.wasAgreed) this.#written.set(grantsFile(home), digestOnDisk(grantsFile(home)));
    return { text: result.text };
  }

  /** Why the command may not run, if it may not. */
  async beforeCommand(context: Context, call: string, command: string): Promise<string | undefined> {
    if (context.actor === "background") return "Background work has no shell. Use read and the brain's tools.";
    if (!this.home) return undefined;
    const checkout = await this.#checkout(context, this.home);
    const result = await gateCommand(context, checkout, command);
    if ("blocked" in result) return result.blocked;
    await this.#watch(context, call, this.home, checkout, result.note);
    return undefined;
  }

  /** For a call that may write anywhere: `afterCall` reports what it changed against the rules. */
  async watchCall(context: Context, call: string): Promise<void> {
    if (this.home) await this.#watch(context, call, this.home, await this.#checkout(context, this.home));
  }

  async #watch(context: Context, call: string, home: Home, checkout: Checkout, note = ""): Promise<void> {
    const baseline = await takeBaseline(context, home, checkout, this.#lastBaseline);
    this.#lastBaseline = baseline;
    const problems = [...checkout.problems, ...blindSpotsOf(baseline)];
    this.#calls.set(call, { baseline, note: joinLines(note, this.#gapsIn(problems)) });
  }

  async afterCall(context: Context, call: string, failed = false): Promise<Report> {
    const { note = "", baseline } = this.#calls.get(call) ?? {};
    this.#calls.delete(call);
    if (!baseline) return { note: failed ? "" : note };
    const isOwn = ({ file }: { file: string }): boolean =>
      !this.#written.has(file) || this.#written.get(file) !== digestOnDisk(file);
    const { tampering, findings } = await compareWith(context, baseline).catch((error: unknown) => ({
      tampering: [{ file: "", text: `what it changed could not be checked: ${messageOf(error)}` }],
      findings: [],
    }));
    const own = findings.filter(isOwn);
    const violations = withoutRepeats(own.filter(isForbidden)).sort((a, b) => byCodePoint(a.path, b.path));
    const lines = [...tampering.filter(isOwn).map(({ text }) => text), ...violations.map(formatViolation)].map(
      (line) => `- ${line}`,
    );
    const notices = joinLines(note, noticesOf(own, this.seen));
    if (lines.length === 0) return { note: notices };
    const warning = joinLines(
      "While that call ran, protected files changed. Nothing was reverted:",
      firstLines(lines, MAX_FINDINGS),
    );
    const next = "The person has been told. If your call did this and they did not ask for it, undo it and say so.";
    return { warning, note: joinLines(warning, next, notices) };
  }

  /** The pages that govern a file which the agent has just read, unless it has seen them. */
  async afterRead(context: Context, file: string): Promise<string> {
    const unknown = (error: unknown): string => `The pages that govern this file could not be found: ${messageOf(error)}`;
    return this.home ? noteOnRead(context, this.home, this.seen, file).catch(unknown) : "";
  }
}
