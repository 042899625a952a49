import { digestOf } from "../digest.ts";
import type { Change } from "../edits.ts";
import { messageOf, ParseError } from "../errors.ts";
import { type Config, setting } from "../home/config.ts";
import type { Usage } from "../models/run.ts";
import { clip, oneLine, withoutBom } from "../text.ts";
import { isFields } from "../yaml/values.ts";

export const TASKS = "wiki/_state/tasks";
export const STATUSES = ["pending", "running", "completed", "failed"] as const;
export const OPERATIONS = ["sync", "groom", "refine", "suggest", "agent"] as const;
export const DEFAULT_ATTEMPTS = 3;
const MAX_ATTEMPTS = 10;
const MERGE_RULE = "# A task that two clones both ran keeps both results.\n*.json merge=union\n";

export type Status = (typeof STATUSES)[number];
export type TaskOperation = (typeof OPERATIONS)[number];

export interface Task {
  id: string;
  /** The folder that holds it. It is not stored in the file. */
  status: Status;
  description: string;
  operation: TaskOperation;
  scope: string;
  createdAt: string;
  maxAttempts: number;
  attempts: number;
  startedAt?: string | undefined;
  finishedAt?: string | undefined;
  /** Who runs it: a process, in a checkout, holding a lease. */
  worker?: { pid: number; checkout: string; lease: string } | undefined;
  output?: string | undefined;
  error?: string | undefined;
  model?: string | undefined;
  /** Over all attempts. */
  usage?: Usage | undefined;
}

export const taskPath = ({ status, id }: Pick<Task, "status" | "id">): string => `${TASKS}/${status}/${id}.json`;

/** Reads a task file, whoever wrote it. Fields that it does not know are kept. */
export function parseTask(text: string, id: string, status: Status): Task {
  let fields: unknown;
  try {
    fields = JSON.parse(withoutBom(text));
  } catch (error) {
    throw new ParseError(`It is not valid JSON (${oneLine(messageOf(error))}).`, 1);
  }
  if (!/^[\w-]+$/.test(id)) throw new ParseError("Its name may hold only letters, digits, - and _.", 1);
  if (!isFields(fields)) throw new ParseError("It is not a JSON object.", 1);
  const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const numberIn = (value: unknown): number => (typeof value === "object" ? 0 : Math.max(Number(value) || 0, 0));
  const { worker, usage } = fields;
  const operation = OPERATIONS.find((known) => known === textIn(fields.operation)?.trim().toLowerCase());
  if (!operation) throw new ParseError(`Its operation is not one of ${OPERATIONS.join(", ")}.`, 1);
  return {
    ...fields,
    id,
    status,
    description: textIn(fields.description) ?? "",
    operation,
    scope: textIn(fields.scope) ?? "brain",
    createdAt: textIn(fields.createdAt) ?? "",
    maxAttempts: Math.min(Math.ceil(numberIn(fields.maxAttempts)) || DEFAULT_ATTEMPTS, MAX_ATTEMPTS),
    attempts: Math.floor(numberIn(fields.attempts)),
    startedAt: textIn(fields.startedAt),
    finishedAt: textIn(fields.finishedAt),
    worker: isFields(worker)
      ? { pid: numberIn(worker.pid), checkout: textIn(worker.checkout) ?? "", lease: textIn(worker.lease) ?? "" }
      : undefined,
    output: textIn(fields.output),
    error: textIn(fields.error),
    model: textIn(fields.model),
    usage: isFields(usage)
      ? { input: numberIn(usage.input), output: numberIn(usage.output), cost: numberIn(usage.cost) }
      : undefined,
  };
}

/**
 * JSON that two clones can merge. Each field is one line and the last never differs, so the union of two runs is still JSON.
 * Each folder has its own indent, so git sees no rename: it would take an emptied folder for moved, and move others' new tasks too.
 */
function formatTask({ status, id, ...fields }: Task): string {
  const indent = " ".repeat(2 + STATUSES.indexOf(status));
  const lines = Object.entries({ ...fields, id }).flatMap(([key, value]) =>
    value === undefined ? [] : `${indent}${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** Stores a task, and takes it out of the folder that it was in. Redact its texts first: doing so afterwards would break the JSON. */
export function saveTask(task: Task, from: Status = task.status): Change[] {
  const saving: Change = { path: taskPath(task), amend: () => formatTask(task), verbatim: true };
  if (from === task.status) return [saving];
  return [
    saving,
    { path: taskPath({ id: task.id, status: from }), remove: true },
    { path: `${TASKS}/.gitattributes`, amend: (text = MERGE_RULE) => text },
  ];
}

/** Covers all that a task tells the model to do, and how often. */
export function taskDigest({ id, operation, scope, description, maxAttempts }: Task): string {
  return digestOf(JSON.stringify([id, operation, scope, description, maxAttempts]));
}

export const shortId = ({ id }: Pick<Task, "id">): string => (/^[\da-f]{8}-[\da-f-]{27}$/.test(id) ? id.slice(0, 8) : id);

/** `1f0c9a2e (agent, shop) Look for stale records` */
export function formatTaskLine(task: Task): string {
  return `${shortId(task)} (${task.operation}, ${clip(oneLine(task.scope), 40)}) ${clip(oneLine(task.description), 80)}`;
}

const TRUST_LEVELS = ["silent", "notify", "ask", "blocked"] as const;
export type Trust = (typeof TRUST_LEVELS)[number];

/** What `autonomy_trust` says of an operation. A misspelt level or an unreadable config means asking. */
export function trustOf(config: Config, operation: TaskOperation): Trust {
  const forAll = setting(config, "autonomy_trust");
  const level = setting(config, `autonomy_trust.${operation}`) ?? (isFields(forAll) ? undefined : forAll);
  if (level !== undefined && level !== null) return TRUST_LEVELS.find((known) => known === String(level).toLowerCase()) ?? "ask";
  if (Object.keys(config.fields).length === 0 && config.problems.length > 0) return "ask";
  return operation === "sync" ? "silent" : "notify";
}
