import { isUtf8 } from "node:buffer";
import { byCodePoint, count, firstLines, joinLines } from "./text.ts";

/** Something wrong in a file. The message says what, and how to fix it. */
export interface Problem {
  path: string;
  line: number;
  severity: "error" | "warning";
  message: string;
  /** The page of the constraint that it is about, if any. */
  rule?: string;
}

export const errorAt = (path: string, line: number, message: string): Problem => ({ path, line, severity: "error", message });
export const warningAt = (path: string, line: number, message: string): Problem => ({ path, line, severity: "warning", message });
export const isError = (problem: Problem): boolean => problem.severity === "error";

/** Why a file's bytes cannot be read as lines of text, if they cannot. */
export function encodingFault(bytes: Buffer): string | undefined {
  if (!isUtf8(bytes)) return "The file is not UTF-8 text. Save it as UTF-8.";
  if (bytes.includes(0)) return "The file holds NUL bytes, as UTF-16 does. Save it as UTF-8 text, without them.";
  return !bytes.includes("\n") && bytes.includes("\r") ? "The file's lines end in CR alone. Save it with LF or CRLF." : undefined;
}

/** Errors first, then by place. */
export function sortProblems(problems: readonly Problem[]): Problem[] {
  return problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)) || byCodePoint(a.path, b.path) || a.line - b.line);
}

export function formatProblem({ path, line, severity, message }: Problem): string {
  return `${path}:${line}: ${severity}: ${message}`;
}

/** "2 errors, 1 warning." */
export function countProblems(problems: readonly Problem[]): string {
  const errors = problems.filter(isError).length;
  return problems.length === 0 ? "No problems." : `${count(errors, "error")}, ${count(problems.length - errors, "warning")}.`;
}

export function formatProblems(problems: readonly Problem[], limit = 25): string {
  return joinLines(firstLines(problems.map(formatProblem), limit, "--json lists all"), countProblems(problems));
}
