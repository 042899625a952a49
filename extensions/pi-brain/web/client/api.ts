import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import type { Done, Question } from "../../core/workspace/model.ts";
import type { ACTIONS, QUERIES } from "../routes.ts";
import { ask } from "./parts/dialog.tsx";
import { notify } from "./parts/notices.tsx";

type QueryName = keyof typeof QUERIES;
type Answer<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;

/** The server's revision, "" until it has spoken. */
export const revision = signal("");
/** The revision that the tree shows. What is costly and less urgent waits for this one. */
export const shownRevision = signal("");
export const isConnected = signal(true);

export function listen(): void {
  const events = new EventSource("/api/events");
  events.onmessage = ({ data }: MessageEvent<string>) => {
    isConnected.value = true;
    revision.value = data;
  };
  events.onerror = () => {
    isConnected.value = false;
  };
}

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
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw new Error("The workspace's server has stopped. Start it again with /brain:view or `pi-brain view`.");
  });
  if (!response.ok) throw new RequestError(response.status, await response.json());
  return response.text();
}

const pathOf = (name: QueryName, id: string): string => `${name}?id=${encodeURIComponent(id.toWellFormed())}`;

let early: { path: string; revision: string; answer: Promise<string> } | undefined;

/** Asks now for what a component will want once it is drawn. */
export function prefetch(name: QueryName, id: string): void {
  early = { path: pathOf(name, id), revision: revision.value, answer: request(pathOf(name, id)) };
  // Whoever takes the answer also takes its failure.
  early.answer.catch(() => {});
}

function query(name: QueryName, id: string): Promise<string> {
  const path = pathOf(name, id);
  if (early?.path !== path || early.revision !== revision.value) return request(path);
  const { answer } = early;
  early = undefined;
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

type Fields = Record<string, string | undefined>;

/** Changes something, putting each question of the server's to the person. `undefined` if they say no. */
export async function act(name: keyof typeof ACTIONS, fields: Fields): Promise<Done | undefined> {
  try {
    return JSON.parse(await request(name, { method: "POST", body: JSON.stringify(fields) }));
  } catch (error) {
    const question = error instanceof RequestError ? error.question : undefined;
    if (!question) throw error;
    const title = fields.confirmed ? `The text changed while you read it. ${question.title}` : question.title;
    const answer = await ask({ title, shown: question.body, choices: ["No", "Yes"] });
    return answer?.choice === "Yes" ? act(name, { ...fields, confirmed: question.digest }) : undefined;
  }
}

/** Like `act`, and tells the person how it went. */
export async function actAndTell(name: keyof typeof ACTIONS, fields: Fields): Promise<Done | undefined> {
  try {
    const done = await act(name, fields);
    if (done && !done.undo) notify({ text: done.message });
    return done;
  } catch (error) {
    notify({ text: messageOf(error), isError: true });
    return undefined;
  }
}
