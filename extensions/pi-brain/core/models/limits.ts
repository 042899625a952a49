import { amount, type Config } from "../home/config.ts";

export const MAX_RUN_SECONDS = 3600;
export const MAX_WORKERS = 16;

/** The config can move each limit up to its ceiling. */
export const LIMITS = {
  seconds: { key: "work_timeout_seconds", byDefault: 600, ceiling: MAX_RUN_SECONDS },
  turns: { key: "work_max_turns", byDefault: 30, ceiling: 200 },
  /** How many runs a scan or `--parallel` keeps going at once. */
  workers: { key: "work_parallel", byDefault: 4, ceiling: MAX_WORKERS },
  /** For all the runs of one command. */
  tokens: { key: "work_max_tokens", byDefault: 2_000_000, ceiling: 100_000_000 },
  /** The pages, edits and inbox items of one run. */
  writes: { key: "work_max_writes", byDefault: 20, ceiling: 200 },
} as const;

export type Limits = Record<keyof typeof LIMITS, number>;

const NAMES = Object.keys(LIMITS) as (keyof Limits)[];

export function mapLimits(limitOf: (name: keyof Limits) => number): Limits {
  return Object.fromEntries(NAMES.map((name) => [name, limitOf(name)])) as Limits;
}

/** What a config asks for. */
export function limitsOf(config: Config): Limits {
  return mapLimits((name) => {
    const { key, byDefault, ceiling } = LIMITS[name];
    return Math.min(Math.ceil(amount(config, key, byDefault)) || byDefault, ceiling);
  });
}

/** `work_max_turns: 30 → 200`, for each limit that differs. */
export function formatChanges(from: Limits, to: Limits): string[] {
  return NAMES.filter((name) => from[name] !== to[name]).map((name) => `${LIMITS[name].key}: ${from[name]} → ${to[name]}`);
}
