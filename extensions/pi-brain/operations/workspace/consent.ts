import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import type { Question } from "../../core/workspace/model.ts";
import type { Context, Person } from "../context.ts";
import type { Space, Workspace } from "./workspace.ts";

/** What a request that changes something carries. `confirmed` is the digest of the question that the person said yes to. */
export interface Act {
  id: string;
  confirmed?: string | undefined;
}

export function questionOf(title: string, body: string): Question {
  return { title, body, digest: digestOf(JSON.stringify([title, body])) };
}

/** An operation stopped at a question. The browser shows it, and sends the same request again with its digest. */
export class Unanswered extends BrainError {
  readonly question: Question;

  constructor(question: Question) {
    super(`"${question.title}" needs your yes.`);
    this.question = question;
  }
}

/** The person at the browser, who has said yes to at most one text: the one whose digest came with the request. */
function personWhoSaw(confirmed: string | undefined): Person {
  const refuse = (title: string): never => {
    throw new BrainError(`The workspace cannot ask "${title}". Do this in pi or with the CLI.`);
  };
  return {
    async confirm(title, body) {
      const question = questionOf(title, body);
      if (question.digest !== confirmed) throw new Unanswered(question);
      return true;
    },
    choose: refuse,
    input: refuse,
    edit: refuse,
  };
}

/** The context in which an operation acts on one of the workspace's homes. */
export function contextFor({ context, isReadOnly }: Workspace, { home }: Space, confirmed?: string): Context {
  return { ...context, cwd: home.root, homeFolder: home.root, person: isReadOnly ? undefined : personWhoSaw(confirmed) };
}
