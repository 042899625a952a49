import type { Actor } from "../actor.ts";
import { describePage } from "../catalog/describe.ts";
import { ParseError, tryParse } from "../errors.ts";
import { generatedText } from "../markdown/generated.ts";
import type { Entry } from "../pages/entry.ts";
import { setFields } from "../pages/frontmatter.ts";
import { claimsApproval, classOf } from "../pages/kinds.ts";
import { CONFIG, governedKind, INDEX, isIntentOutput, isPage, OVERRIDES, placeOf } from "../pages/paths.ts";
import { joinLines } from "../text.ts";
import { fieldOf, isFields, textOf } from "../yaml/values.ts";
import { judgeNoteWrite } from "./note-write.ts";

export type Verdict =
  | { action: "allow"; text: string; note?: string }
  | { action: "block"; reason: string }
  /** The person decides. For a page, a yes also approves it anew, or takes its approval away. */
  | { action: "ask"; text: string; rule: string; wayForward: string; isPage?: true };

const PRODUCT_FILES: readonly [RegExp, string][] = [
  [/^sources\//, "Sources are snapshots and never change. Add one with brain_ingest."],
  [/^log\//, "Only the brain's tools write the log. Record a note with brain_capture."],
  [
    /^wiki\/_state\//,
    "wiki/_state/ is kept by the brain's tools. Use brain_capture to add an inbox item, and brain_tend to close one.",
  ],
  [
    /^\.brain\/(?:local|cache)(?:\/|$)/,
    "This folder holds the person's own settings and the cache. Ask them, or run brain_sync.",
  ],
];

export const block = (reason: string): Verdict => ({ action: "block", reason });

export function askAboutSettings(what: string, text: string): Verdict {
  return {
    action: "ask",
    rule: `${what} changes only on the person's yes.`,
    wayForward: "Describe the change with brain_capture, for them to make.",
    text,
  };
}

/** What happens when an agent replaces `before` with `after` at a path of the home. */
export function judgeHomeWrite(path: string, before: string | undefined, after: string, actor: Actor): Verdict {
  // On a disk that ignores letter case, `Sources/` is `sources/`.
  const folded = path.toLowerCase();
  const owned = PRODUCT_FILES.find(([pattern]) => pattern.test(folded));
  if (owned) return block(owned[1]);
  if (folded === INDEX) return block("wiki/index.md is generated. Run brain_sync.");
  if (isIntentOutput(folded))
    return block("Built code and drift reports are generated. Run `pi-brain build` or `pi-brain diff`.");
  if (folded === CONFIG) return askAboutSettings("The home's config", after);
  if (folded.startsWith(`${OVERRIDES}/`))
    return askAboutSettings("An override of the brain's prompts, skills or templates", after);
  if (!isPage(folded)) return { action: "allow", text: after };
  return judgePage(
    before === undefined ? undefined : describePage(path, before),
    describePage(path, after),
    before ?? "",
    after,
    actor,
  );
}

function judgePage(old: Entry | undefined, next: Entry, before: string, after: string, actor: Actor): Verdict {
  const { path } = next;
  const { suggestion, scope } = placeOf(path);
  const isGoverned = [old, next].some((page) => page && governedKind(path, page.kind));
  const suggestions = `wiki/${scope || "org"}/ai-suggestions/`;
  if (isGoverned && !suggestion && actor !== "agent") {
    return block(`Autonomous work does not touch commitments or records. Write to ${suggestions} instead, or use brain_draft.`);
  }
  if (old && (old.seal !== "none" || (isGoverned && !suggestion && !isDraft(old)))) {
    const rule = `${path} is ${old.seal === "none" ? "not a draft" : "an approved page"}, and changes only on the person's yes.`;
    const fault = next.kind === "" ? next.problems[0] : undefined;
    if (fault) return block(`${rule} This change would leave it unreadable, at line ${fault.line}: ${fault.message}`);
    return {
      action: "ask",
      rule,
      wayForward: "Draft a successor with brain_draft, or note the change with brain_capture.",
      text: after,
      isPage: true,
    };
  }

  const propose = "Keep `status: draft`, then call brain_propose to ask them.";
  if (isFields(fieldOf(next.fields, "approved")) && !(old && isFields(fieldOf(old.fields, "approved")))) {
    return block(`Only a person's approval writes \`approved\`. ${propose}`);
  }
  if (isGoverned && !suggestion && !isDraft(next)) {
    const fault = next.status === "" ? next.problems[0] : undefined;
    return block(
      fault
        ? `Line ${fault.line}: ${fault.message} A commitment or record must stay \`status: draft\`.`
        : `Only a person gives a commitment or record the status \`${next.status}\`. ${propose}`,
    );
  }
  if (suggestion && claimsApproval(next.status) && next.status !== "closed" && next.status !== old?.status) {
    return block(`Only a person gives a suggestion the status \`${next.status}\`. ${propose}`);
  }
  if (old && generatedText(before) !== generatedText(after) && generatedText(before) !== "") {
    return block("The text between `brain-state` markers is generated. Edit outside them, or run brain_state.");
  }
  const capped = capConfidence(old, next, after);
  if (capped.action !== "allow") return capped;
  if (repositoryNamedBy(old) !== repositoryNamedBy(next))
    return askAboutSettings("Where a scope's code is, and so where its constraints apply,", capped.text);
  const verdict = judgeNoteWrite(old, next, capped.text, actor);
  return verdict.action === "allow" ? { ...verdict, note: joinLines(capped.note, verdict.note) } : verdict;
}

/** What a scope's project page says about where its code is. "" for any other page. */
export function repositoryNamedBy(page: Entry | undefined): string {
  if (page?.kind !== "project" || page.path !== `wiki/${page.scope}/index.md`) return "";
  return joinLines(textOf(page.fields, "repo_path"), textOf(page.fields, "repo_url"));
}

function isDraft({ status }: Entry): boolean {
  return classOf(status) === "unapproved";
}

/** What an agent authors starts at `low`, and only a person gives `high`. */
function capConfidence(old: Entry | undefined, next: Entry, after: string): Verdict {
  const ceiling = old ? (next.confidence === "high" ? old.confidence : next.confidence) : "low";
  const confidence = ceiling || "low";
  if (confidence === next.confidence || !["medium", "high"].includes(next.confidence)) return { action: "allow", text: after };
  const text = tryParse(() => setFields(after, { confidence }));
  if (text instanceof ParseError)
    return block(`Write \`confidence: ${confidence}\`: only a person's approval raises it to high.`);
  return {
    action: "allow",
    text,
    note: `Saved with \`confidence: ${confidence}\`: an agent's page starts low, and only a person gives high.`,
  };
}
