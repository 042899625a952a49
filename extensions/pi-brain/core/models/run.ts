import { count } from "../text.ts";

/** A model that can answer. */
export interface Choice {
  /** `provider/id` */
  name: string;
  contextWindow: number;
}

/** One run of a child agent. */
export interface Request {
  system: string;
  prompt: string;
  /** The only tools that it is offered, and the only ones that it can call. */
  tools: readonly string[];
  /** As `provider/id` or a bare id. */
  model?: string | undefined;
  maxTurns: number;
  /** How many writes it may make, counting those of earlier attempts. */
  maxWrites?: number;
  /** What earlier attempts at the same work added. */
  added?: readonly Addition[] | undefined;
  /** The id of the task that it is an attempt at, under which what it adds is recorded. */
  task?: string | undefined;
}

/** Hears what a run is doing and, after each call of the model, how many tokens it has used so far. */
export type StepListener = (step: string, tokens?: number) => void;

/** A page or an inbox item that background work added. */
export interface Addition {
  /** What a repeat of it would have in common with it. */
  key: string;
  name: string;
  path?: string | undefined;
  /** Of the page, as the work left it. */
  digest?: string | undefined;
}

export interface Usage {
  /** Tokens, cached ones included. */
  input: number;
  output: number;
  /** In dollars, where pi knows the model's price. */
  cost: number;
}

export interface Reply {
  /** All that the model wrote, also when it did not finish. */
  text: string;
  model: string;
  usage: Usage;
  /** Why it did not finish. */
  error?: string;
  /** It met a limit that another attempt would meet too. */
  exhausted?: true;
  added?: Addition[];
}

export const NO_USAGE: Usage = { input: 0, output: 0, cost: 0 };

/** The reply of a run that never got as far as an answer. */
export const failure = (error: string): Reply => ({ text: "", model: "", usage: NO_USAGE, error });

export function totalUsage(parts: readonly Usage[]): Usage {
  return parts.reduce((a, b) => ({ input: a.input + b.input, output: a.output + b.output, cost: a.cost + b.cost }), NO_USAGE);
}

/** `1,320 tokens (1,200 in, 120 out), $0.02` */
export function formatUsage({ input, output, cost }: Usage): string {
  const price = cost > 0 ? `, $${cost.toFixed(cost < 0.1 ? 4 : 2)}` : "";
  return `${count(input + output, "token")} (${input.toLocaleString("en-US")} in, ${output.toLocaleString("en-US")} out)${price}`;
}

const REFUSAL =
  /^(?:[\w ]{0,30}(?:error|code))?\W*40[1-4]\b|unauthori[sz]ed|authentication|(?:invalid|incorrect|no|missing|expired)[ _-](?:x-)?api[ _-]?key|api key not valid|insufficient[ _]quota|credit balance/i;

/** Whether the provider turned the account away, as it would every further call: a bad key, no credit, or no such model. */
export const isRefusal = (error: string): boolean => REFUSAL.test(error.slice(0, 500));

/** A rough count, for text that no provider has counted. */
export const tokensIn = (bytes: number): number => Math.ceil(bytes / 4);

/** Works through the items in order, `workers` at a time. After a throw it starts no more, and waits for those under way. */
export async function inParallel<Item>(
  items: readonly Item[],
  workers: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (const item of queue) if (errors.length === 0) await work(item).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: workers }, worker));
  if (errors.length > 0) throw errors[0];
}
