import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import type { Done, Question } from "../../core/workspace/model.ts";
import type { ACTIONS, QUERIES } from "../routes.ts";
import { fetchApi, revision } from "./connection.ts";
import { ask, type Request } from "./parts/dialog.tsx";
import { notify } from "./parts/notices.tsx";

type QueryName = keyof typeof QUERIES;
export type Answer<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;
type ActionName = keyof typeof ACTIONS;
type Result<Name extends ActionName> = Awaited<ReturnType<(typeof ACTIONS)[Name]>>;

/** Browsers let requests outlive their tab only up to 64 KB in all. */
const MAX_KEPT_ALIVE = 60_000;
let keptAlive = 0;

export class RequestError extends Error {
  readonly status: number;
  readonly question: Question | undefined;

  constructor(status: number, { error, question }: { error: string; question?: Question }) {
    super(error);
    this.status = status;
    this.question = question;
  }
}

async function request(path: string, init?: RequestInit): Promise<string> {
  const response = await fetchApi(path, init).catch(() => {
    throw new Error("The workspace's server has stopped. Start it again with /brain:view or `pi-brain view`.");
  });
  if (!response.ok) throw new RequestError(response.status, await response.json());
  return response.text();
}

const pathOf = (name: QueryName, id: string): string => `${name}?id=${encodeURIComponent(id.toWellFormed())}`;

const early = new Map<string, Promise<string>>();

/** Asks now for what a component will want once it is drawn. */
export function prefetch(name: QueryName, id: string): Promise<string> {
  const answer = request(pathOf(name, id));
  early.set(pathOf(name, id), answer);
  // Whoever takes the answer also takes its failure.
  return answer.catch(() => "");
}

function query(name: QueryName, id: string): Promise<string> {
  const path = pathOf(name, id);
  const answer = early.get(path) ?? request(path);
  early.delete(path);
  return answer;
}

export interface Query<Data> {
  data?: Data;
  error?: string;
  /** The id that was answered, and at which revision. */
  id?: string;
  revision?: string;
  reload(): Promise<Data | undefined>;
}

/**
 * Asks the server, and again at each new revision. The last answer stays until the next one is in, and an answer
 * that says the same is the same object, so nothing flickers or is laid out anew. With no `id`, nothing is asked.
 */
export function useQuery<Name extends QueryName>(name: Name, id: string | undefined, clock = revision): Query<Answer<Name>> {
  const now = clock.value;
  const [shown, setShown] = useState<Omit<Query<Answer<Name>>, "reload">>({});
  const loader = useMemo(() => {
    let last: { text: string; data: Answer<Name> } | undefined;
    let queue: Promise<Answer<Name> | undefined> = Promise.resolve(undefined);
    const state = { id, waiting: 0, isGone: false };
    const load = async (): Promise<Answer<Name> | undefined> => {
      state.waiting--;
      const asked = { id: state.id, revision: clock.value };
      if (asked.id === undefined || state.isGone) return undefined;
      try {
        const text = await query(name, asked.id);
        if (last?.text !== text) last = { text, data: JSON.parse(text) };
        setShown({ ...asked, data: last.data });
        return last.data;
      } catch (error) {
        const kept = error instanceof RequestError ? {} : { data: last?.data };
        setShown((before) => ({ ...(before.id === asked.id && kept), ...asked, error: messageOf(error) }));
        return undefined;
      }
    };
    // One request runs and one waits, however fast the person types or the files change.
    const reload = (): Promise<Answer<Name> | undefined> => {
      if (state.waiting === 0) {
        state.waiting++;
        queue = queue.then(load);
      }
      return queue;
    };
    return { state, reload };
  }, []);
  useLayoutEffect(() => {
    loader.state.id = id;
    if (now !== "") void loader.reload();
  }, [id, now]);
  useEffect(
    () => () => {
      loader.state.isGone = true;
    },
    [],
  );
  return { ...(id !== undefined && shown), reload: loader.reload };
}

type Fields = Record<string, string | number | boolean | undefined>;

async function post(name: ActionName, fields: Fields): Promise<string> {
  const body = new TextEncoder().encode(JSON.stringify(fields));
  const share = name !== "check" && keptAlive + body.length < MAX_KEPT_ALIVE ? body.length : 0;
  keptAlive += share;
  try {
    return await request(name, { method: "POST", body, keepalive: share > 0 });
  } finally {
    keptAlive -= share;
  }
}

/** What to send again once the person has answered, or `undefined` for a no. */
async function answerTo({ title, body, digest, aboutSecrets }: Question, wasAsked: boolean): Promise<Fields | undefined> {
  if (aboutSecrets) {
    const text = "A page goes into git, where a secret cannot be taken back. Redacting would change these lines.";
    const reply = await ask({ title, text, shown: body, isDiff: true, choices: ["Keep editing", "Keep as typed", "Redact"] });
    return reply && { secrets: reply.choice === "Redact" ? "redact" : "keep" };
  }
  const lead = wasAsked ? "The text changed while you read it. " : "";
  return (await ask({ title: lead + title, shown: body, choices: ["No", "Yes"] })) && { confirmed: digest };
}

/** Changes something, putting each question of the server's to the person. `undefined` if they say no. */
export async function act<Name extends ActionName>(name: Name, fields: Fields): Promise<Result<Name> | undefined> {
  try {
    return JSON.parse(await post(name, fields));
  } catch (error) {
    if (!(error instanceof RequestError && error.question)) throw error;
    const answer = await answerTo(error.question, fields.confirmed !== undefined);
    return answer && act(name, { ...fields, ...answer });
  }
}

type Change = Exclude<ActionName, "check">;

function tell(done: Done | undefined): Done | undefined {
  if (done && !done.undo) notify({ text: done.message, isWarning: done.isWarning });
  return done;
}

/** Like `act`, and tells the person how it went. */
export function actAndTell(name: Change, fields: Fields): Promise<Done | undefined> {
  return act(name, fields).then(tell, (error: unknown) => void notify({ text: messageOf(error), isError: true }));
}

/** Asks for a change's fields in a form. What is typed there is kept until the change is made, through a refusal or a Cancel. */
export async function askAndAct(name: Change, fields: Fields, form: Request, error?: string): Promise<Done | undefined> {
  const memory = `form ${name} ${JSON.stringify(fields)} ${form.fields?.map(({ value }) => value)}`;
  const reply = await ask({ ...form, memory, error });
  if (!reply) return undefined;
  try {
    const done = await act(name, { ...fields, ...reply.values });
    if (done) sessionStorage.removeItem(memory);
    return tell(done);
  } catch (failure) {
    return askAndAct(name, fields, form, messageOf(failure));
  }
}
