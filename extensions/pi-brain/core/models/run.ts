import { amount, type Config } from "../home/config.ts";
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

export interface Limits {
  seconds: number;
  turns: number;
  /** How many runs a scan or `--parallel` keeps going at once. */
  workers: number;
}

export const MAX_RUN_SECONDS = 3600;
export const MAX_WORKERS = 16;

/** The config can move each limit, but never lift it. */
export function limitsOf(config: Config): Limits {
  const limit = (name: string, byDefault: number, ceiling: number): number =>
    Math.min(Math.ceil(amount(config, name, byDefault)) || byDefault, ceiling);
  return {
    seconds: limit("work_timeout_seconds", 600, MAX_RUN_SECONDS),
    turns: limit("work_max_turns", 30, 200),
    workers: limit("work_parallel", 4, MAX_WORKERS),
  };
}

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
