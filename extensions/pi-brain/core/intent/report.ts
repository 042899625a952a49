import { digestOf } from "../digest.ts";
import { escapeMarkdown, linkTo } from "../markdown/write.ts";
import { formatPage } from "../pages/frontmatter.ts";
import { pageId } from "../pages/paths.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { count, firstLines, joinLines, oneLine } from "../text.ts";
import { type Drift, type Finding, type Findings, labelOf } from "./drift/findings.ts";
import { formatPlace } from "./parts.ts";
import { identityOf } from "./patch/plan.ts";
import type { LeftOut } from "./select.ts";

const SHOWN = 40;

/** `src/cart.ts:4: type_mismatch: Cart.total: the intent says number, and the code says string` */
export function formatFinding(finding: Finding | Drift): string {
  return `${formatPlace(finding)}: ${"kind" in finding ? finding.kind : "unchecked"}: ${labelOf(finding)}: ${finding.message}`;
}

const leftOutLine = (item: LeftOut): string => `${formatPlace(item)}: ${oneLine(item.name)}: ${item.reason}`;

export function formatLeftOut(leftOut: readonly LeftOut[]): string[] {
  return leftOut.length === 0
    ? []
    : ["Left out:", ...firstLines(leftOut.map(leftOutLine), SHOWN / 2, "--json lists all").map((line) => `  ${line}`)];
}

/** For a pull request. What is unchecked fails the run, and so is an error, unless that is allowed. */
export function problemsOf({ drift, unchecked }: Findings, allowsUnchecked: boolean): Problem[] {
  const problem = (finding: Finding, kind: string, at = errorAt): Problem => ({
    ...at(
      finding.path,
      finding.line,
      `${kind}: ${labelOf(finding)}: ${finding.message} (intent: ${formatPlace(finding.intent)})`,
    ),
    rule: finding.intent.path,
  });
  return [
    ...drift.map((found) => problem(found, found.kind)),
    ...unchecked.map((found) => problem(found, "unchecked", allowsUnchecked ? warningAt : errorAt)),
  ];
}

export function missingPackagesNote(names: readonly string[]): string | undefined {
  return names.length > 0
    ? `The repository's dependencies are not installed (${firstLines(names, 5).join(", ")}), so types that come from them cannot be read. Install them, and run this again.`
    : undefined;
}

export function summaryOf({ drift, unchecked, compared }: Findings): string {
  if (compared + unchecked.length === 0) return "Nothing was compared: no approved page has a block for this target.";
  if (drift.length === 0 && unchecked.length > 0) return `${unchecked.length} unchecked, and no drift found in the rest.`;
  const verdict = drift.length > 0 ? count(drift.length, "drift") : "No drift";
  return `${verdict} in ${count(compared, "comparison")}${unchecked.length > 0 ? `; ${unchecked.length} unchecked` : ""}.`;
}

export function formatFindings({ drift, unchecked }: Pick<Findings, "drift" | "unchecked">): string {
  return joinLines(
    firstLines(drift.map(formatFinding), SHOWN, "--json lists all"),
    firstLines(unchecked.map(formatFinding), SHOWN / 2, "--json lists all"),
  );
}

/** The drift report. It has no date, so that it changes only when the drift does. */
export function formatReport(title: string, findings: Findings, leftOut: readonly LeftOut[]): string {
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [`## ${heading}`, lines.map((line) => `- ${escapeMarkdown(line)}`).join("\n")];
  const withIntent = (finding: Finding): string => `${formatFinding(finding)} (intent: ${formatPlace(finding.intent)})`;
  const parts = [
    `# ${title}`,
    summaryOf(findings),
    ...section("Drift", findings.drift.map(withIntent)),
    ...section("Unchecked", findings.unchecked.map(withIntent)),
    ...section("Left out", leftOut.map(leftOutLine)),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** Older homes name a proposal by a random UUID. This one comes from the drift, so a second run finds the first one's page. */
export function proposalName(drift: Drift): string {
  return digestOf(identityOf(drift)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5.md");
}

export function formatProposal(path: string, scope: string, target: string, drift: Drift): string {
  const { kind, name, field, fix, intent, message } = drift;
  const page = pageId(intent.path).slice(scope.length + 1);
  const change =
    typeof fix === "string"
      ? `This one cannot be patched for you: ${escapeMarkdown(fix)}. In pi, ask the agent to make the change that this page describes.`
      : `\`/brain:sync-code ${scope} ${target} --apply\` shows the patch to ${escapeMarkdown(fix.path)} if it adds no type error, and makes it on your yes.`;
  const body = [
    "> AI suggestion. No person has approved it.",
    `# Drift: ${escapeMarkdown(labelOf(drift))}`,
    `At ${escapeMarkdown(formatPlace(drift))}, ${escapeMarkdown(message)}. The intent is in ${linkTo(path, { path: intent.path, title: page })}, line ${intent.line}.`,
    "## Option 1: change the code",
    change,
    "## Option 2: revise the intent",
    `If the code is right, run /brain:revise ${scope} ${escapeMarkdown(page)} for a draft that says so. Rejecting this page keeps \`--apply\` from making the change.`,
  ];
  const fields = {
    kind: "ai-suggestion",
    status: "draft",
    confidence: "low",
    ai_suggestion: true,
    interface: name,
    field: field ?? undefined,
    drift_kind: kind,
  };
  return formatPage(fields, `${body.join("\n\n")}\n`);
}
