import { digestOf } from "../../core/digest.ts";
import type { Addition } from "../../core/models/run.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip, count, oneLine } from "../../core/text.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { recordAdditions } from "../../store/models/additions.ts";
import { applyChanges } from "../../store/write/apply.ts";

/** A call of a tool that writes: to the page at `path`, or else of something new that goes by `words`. */
export interface Attempt {
  tool: string;
  path?: string | undefined;
  words?: string | undefined;
}

/** What one piece of background work has added to its home, over all its attempts. It may change nothing else. */
export class Additions {
  readonly list: Addition[];
  /** How many calls were refused for the cap. */
  overCap = 0;
  readonly #cap: number;
  readonly #task: string | undefined;
  #calls: number;
  readonly #underWay = new Set<string>();

  constructor(cap: number, task: string | undefined, earlier: readonly Addition[]) {
    this.#cap = cap;
    this.#task = task;
    this.list = [...earlier];
    this.#calls = this.list.length;
  }

  /** Why a call may not be made, if it may not. Refused calls count too, so that a loop ends. */
  refusal(home: Home, attempt: Attempt): string | undefined {
    if (this.#calls++ >= this.#cap) {
      this.overCap++;
      return `This run has had its ${count(this.#cap, "write")} (work_max_writes). Write nothing more, and give your answer.`;
    }
    const { path } = attempt;
    const digest = path && digestAt(home, path);
    if (digest && !this.list.some((own) => own.path === path && own.digest === digest))
      return `Background work changes only the pages that it made, so ${path} stays as it is. Add one with brain_draft.`;
    const key = keyOf(attempt);
    const same = this.list.find((own) => own.key === key);
    if (!path && (same || this.#underWay.has(key))) return `You have added that already${same ? `: ${same.name}` : ""}.`;
    this.#underWay.add(key);
    return undefined;
  }

  /** Hears how a call ended. `path` is the page that it wrote, if it wrote one. */
  async note(home: Home, attempt: Attempt, isError: boolean, path = attempt.path): Promise<void> {
    const key = keyOf(attempt);
    const name = path ?? `the inbox item "${clip(oneLine((await redact(attempt.words ?? "")).text), 60)}"`;
    this.#underWay.delete(key);
    if (isError) return;
    const digest = path && digestAt(home, path);
    const own = path ? this.list.find((each) => each.path === path) : undefined;
    if (own) own.digest = digest;
    else this.list.push({ key, path, digest, name });
    if (this.#task) await applyChanges(home, [recordAdditions(home, this.#task, this.list)]);
  }
}

const keyOf = ({ tool, path, words = "" }: Attempt): string => digestOf(`${tool} ${path ?? oneLine(words).toLowerCase()}`);

function digestAt(home: Home, path: string): string | undefined {
  const bytes = path.startsWith("wiki/") ? readHomeBytes(home, path) : undefined;
  return bytes && digestOf(bytes);
}
