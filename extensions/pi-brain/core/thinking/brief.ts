import { headingsOf } from "../markdown/headings.ts";
import { headingOn } from "../markdown/patterns.ts";
import { applySplices, clip, oneLine } from "../text.ts";

/** One thing that was said in a brainstorm. */
export interface Remark {
  speaker: "Person" | "Agent";
  text: string;
}

const BRIEF = /^(Decision|Brainstorm) Brief\b:?(.*)$/i;

export function formatTranscript(remarks: readonly Remark[]): string {
  return remarks.map(({ speaker, text }) => `**${speaker}:** ${text.trim()}`).join("\n\n");
}

/** Cuts from the middle, since the start sets the question and the end holds the leaning. */
export function fitTranscript(transcript: string, limit: number): string {
  if (transcript.length <= limit) return transcript;
  const start = Math.floor(limit / 4);
  return `${transcript.slice(0, start)}\n\n[The middle is left out.]\n\n${transcript.slice(start - limit)}`.toWellFormed();
}

/** The stated topic, else how the person opened. */
export function topicOf(stated: string, remarks: readonly Remark[]): string {
  return stated || clip(oneLine(remarks.find(({ speaker }) => speaker === "Person")?.text.slice(0, 500) ?? ""), 60) || "Untitled";
}

/** A brief that claims no decision. */
export function undecidedBrief(topic: string, body: string): string {
  return `# Brainstorm Brief: ${topic}\n\n${body.trim()}\n`;
}

/** A model's answer as a brief: without the chat or the fence around it, and under one of the two headings. */
export function briefFrom(answer: string, topic: string): string {
  const lines = answer.split("\n");
  const at = lines.findIndex(briefHeadingOn);
  const [, kind, named = ""] = briefHeadingOn(lines[at] ?? "") ?? [];
  if (!kind) return undecidedBrief(topic, answer);
  const rest = lines
    .slice(at + 1)
    .join("\n")
    .trim();
  const isFenced = lines.slice(0, at).some((line) => line.startsWith("```"));
  const body = isFenced && rest.endsWith("```") ? rest.slice(0, rest.lastIndexOf("\n") + 1).trimEnd() : rest;
  return `# ${/^d/i.test(kind) ? "Decision" : "Brainstorm"} Brief: ${named.trim() || topic}\n\n${body}\n`;
}

/** The topic that a brief's heading names, if it has such a heading. */
export function topicInHeading(brief: string): string {
  return brief.split("\n").map(briefHeadingOn).find(Boolean)?.[2]?.trim() ?? "";
}

function briefHeadingOn(line: string): RegExpExecArray | null {
  const heading = headingOn(line);
  return heading && heading.level <= 2 ? BRIEF.exec(heading.text) : null;
}

export function isDecisionBrief(brief: string): boolean {
  return /^d/i.test(brief.split("\n").map(briefHeadingOn).find(Boolean)?.[1] ?? "");
}

const DECISION_SECTIONS = new Map([
  ["recommendation", "Decision"],
  ["rationale", "Context"],
  ["alternatives", "Alternatives considered"],
  ["risks and open questions", "Consequences"],
]);

/** A Decision Brief's sections under the names that a decision has. */
export function decisionFrom(brief: string): string {
  const renamed = headingsOf(brief).flatMap(({ text, from, to }) => {
    const name = DECISION_SECTIONS.get(text.toLowerCase());
    return name ? [{ start: from, end: to, text: `## ${name}\n` }] : [];
  });
  return applySplices(brief, renamed);
}
