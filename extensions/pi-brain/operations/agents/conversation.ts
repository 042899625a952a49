import type { Call } from "../../core/agents/calls.ts";
import { formatDiff } from "../../core/diff.ts";
import { isShownIn } from "../../core/gates/shown.ts";
import { isPage, POINTER } from "../../core/pages/paths.ts";
import { joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { pathWithin, readBytes, realPath, resolvePath } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context, Person } from "../context.ts";
import { Gates, type Report } from "../gates/gates.ts";
import type { Write } from "../gates/write.ts";

/** What a gate would have asked in a dialog. */
export interface Question {
  title: string;
  reasons: string;
  /** Whether a bare yes will do. A yes to a page or a setting of the brain needs its diff, which no host shows. */
  isPlain: boolean;
}

export type Objection = { denied: string } | { question: Question };

interface Saved {
  /** By call: the writes that were put to the person. If the call then runs, they said yes. */
  asked: Record<string, Write[]>;
  /** The calls that are owed a comparison. */
  watched: string[];
}

function answering(confirm: Person["confirm"]): Person {
  const dismiss = async (): Promise<undefined> => undefined;
  return { confirm, choose: dismiss, input: dismiss, edit: dismiss };
}

/** The gates for one conversation of an agent that starts a process for each hook, and shows no dialog of ours. */
export class Conversation {
  readonly gates: Gates;
  readonly #context: Context;
  readonly #home: Home;
  readonly #asked: Saved["asked"];
  readonly #watched: Set<string>;

  constructor(context: Context, home: Home, state: string | undefined) {
    const [own, gates] = state?.split("\n") ?? [];
    const saved: Saved | undefined = own ? JSON.parse(own) : undefined;
    this.gates = gates ? Gates.restore(gates) : new Gates();
    this.gates.home = home;
    [this.#context, this.#home, this.#asked, this.#watched] = [context, home, saved?.asked ?? {}, new Set(saved?.watched)];
  }

  /** Two lines of JSON. */
  save(): string {
    return `${JSON.stringify({ asked: this.#asked, watched: [...this.#watched] } satisfies Saved)}\n${this.gates.save()}`;
  }

  /** What stands in a call's way, if anything. */
  async before(id: string, call: Call): Promise<Objection | undefined> {
    // No hook marks the moment at which the model reads a result, but it has by its next call.
    this.gates.seen.deliver();
    this.withdraw(id);
    if (call.type === "read" || call.type === "brain") return undefined;
    if (call.type === "write") return this.#beforeWrites(id, this.#writesOf(call));
    this.#watched.add(id);
    if (call.type === "other") return this.gates.watchCall(this.#context, id).then(() => undefined);
    // The command is watched as if the person had agreed, since they may.
    let question: Question | undefined;
    const person = answering(async (title, reasons) => {
      question = { title, reasons, isPlain: true };
      return true;
    });
    const denied = await this.gates.beforeCommand({ ...this.#context, person }, id, call.command);
    return denied ? { denied } : question && { question };
  }

  /** For a call that was denied after all. */
  withdraw(id: string): void {
    delete this.#asked[id];
    this.#watched.delete(id);
  }

  /** Counts the pages that a tool's result shows as seen. */
  async noteShown(result: string): Promise<void> {
    if (!result.includes("wiki/")) return;
    const rules = await withCatalog(this.#home, rulesOf);
    this.gates.seen.send(rules.filter(({ page }) => isShownIn(result, page)).map(({ page }) => page.path));
  }

  async after(id: string, call: Call, failed: boolean): Promise<Report> {
    const context = this.#context;
    if (call.type === "brain") return { note: "" };
    if (call.type === "read")
      return { note: failed ? "" : await this.gates.afterRead(context, resolvePath(context.cwd, call.file)) };
    if (call.type !== "write") {
      if (this.#watched.delete(id)) return this.gates.afterCall(context, id, failed);
      const warning = "pi-brain has no record from before that call, so it was not checked. Run `pi-brain check`.";
      return { note: warning, warning };
    }
    const agreed = { ...context, person: answering(async () => true) };
    for (const write of failed ? [] : (this.#asked[id] ?? [])) await this.gates.beforeWrite(agreed, `${id} ${write.file}`, write);
    delete this.#asked[id];
    const notes: string[] = [];
    for (const { file } of call.writes)
      notes.push((await this.gates.afterCall(context, `${id} ${resolvePath(context.cwd, file)}`, failed)).note);
    return { note: joinLines(notes) };
  }

  #writesOf({ writes }: Extract<Call, { type: "write" }>): Write[] {
    const planned = new Map<string, string>();
    const read = (typed: string): string | undefined => {
      const file = resolvePath(this.#context.cwd, typed);
      return planned.get(file) ?? readBytes(file)?.toString();
    };
    const all = writes.map(({ file, result }) => ({ file: resolvePath(this.#context.cwd, file), before: read(file), result }));
    return all.map(({ file, before, result }) => {
      const after = result(read);
      if (after !== "") planned.set(file, after);
      return { file, before, after };
    });
  }

  async #beforeWrites(id: string, writes: readonly Write[]): Promise<Objection | undefined> {
    const questions: Question[] = [];
    const asked: Write[] = [];
    for (const write of writes) {
      const inHome = pathWithin(this.#home.root, realPath(write.file));
      if (inHome && isPage(inHome) && write.after === "")
        return { denied: `An edit cannot delete or move ${inHome}. Run \`pi-brain move\`, or ask the person to \`forget\` it.` };
      const isPlain = inHome === undefined && !write.file.endsWith(POINTER);
      const person = answering(async (title, body) => {
        questions.push({ title, reasons: body.split("\n\n")[0] ?? "", isPlain });
        asked.push(write);
        return false;
      });
      const result = await this.gates.beforeWrite({ ...this.#context, person }, `${id} ${write.file}`, write);
      if (asked.includes(write)) continue;
      if ("blocked" in result) return { denied: result.blocked };
      // pi's gate would write the corrected text itself. A hook can only ask for it.
      if (result.text !== write.after) {
        const correction = formatDiff({ path: write.file, before: write.after, after: result.text });
        return { denied: `The brain keeps this page only with these changes. Make the call again with them:\n${correction}` };
      }
    }
    const [first] = questions;
    if (!first) return undefined;
    const isPlain = questions.every((question) => question.isPlain);
    if (isPlain) this.#asked[id] = asked;
    return { question: { title: first.title, reasons: joinLines(questions.map(({ reasons }) => reasons)), isPlain } };
  }
}
