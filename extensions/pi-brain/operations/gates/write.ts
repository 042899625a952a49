import { describePage } from "../../core/catalog/describe.ts";
import { formatDiff } from "../../core/diff.ts";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { askAboutSettings, block, judgeHomeWrite, type Verdict } from "../../core/gates/home-write.ts";
import { flag } from "../../core/home/config.ts";
import { FORMAT_VERSION, NEWER_FORMAT } from "../../core/home/format.ts";
import { logLine } from "../../core/home/log.ts";
import { late } from "../../core/late.ts";
import { isPage, POINTER, toPosix } from "../../core/pages/paths.ts";
import { formatFindings, isStopping, withoutRepeats } from "../../core/rules/findings.ts";
import { nameRule, type Rule } from "../../core/rules/rules.ts";
import { placesIn, redactionNotice } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { joinLines } from "../../core/text.ts";
import { isAdvice } from "../../core/why/why.ts";
import { grant } from "../../store/approval/grants.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { ancestorsOf, pathWithin, readBytes, realPath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { type Home, isHome, personalFolder } from "../../store/home/home.ts";
import { scopedInAnyCheckout } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { planSeals, type SealPlan, showUpdate } from "../approval/seals.ts";
import type { Checkout } from "../commits/checkout.ts";
import type { Context } from "../context.ts";
import { rulebookOf } from "../rules/judge.ts";
import { judgeStep } from "../rules/unfinished.ts";
import { noteOnBet } from "./bet.ts";
import { isForbidden, noticesOf } from "./notices.ts";
import type { SeenPages } from "./seen.ts";

/** A write that the agent is about to make. */
export interface Write {
  /** Absolute, as the agent spelled it. */
  file: string;
  before: string | undefined;
  after: string;
  /** What the writes before it in the same batch will leave, by file. */
  planned?: ReadonlyMap<string, string>;
}

/** A home, and what holds where the agent works. */
interface Governed {
  home: Home;
  checkout: Checkout;
}

/** `text` is what may be written, which a seal or a lower confidence can make differ from what was asked. */
export type GatedWrite = { blocked: string } | { text: string; note: string; wasAgreed?: true };

/** Holds one write by the agent to the home's rules, asking the person where those say so. */
export async function gateWrite(
  context: Context,
  governed: Governed | undefined,
  seen: SeenPages,
  write: Write,
): Promise<GatedWrite> {
  const home = governed?.home;
  const file = realPath(write.file);
  const spellings = [...new Set([file, write.file])];
  const { verdict, owner, path } = judgeByPlace(context, home, spellings, write);
  if (verdict.action === "block") return { blocked: verdict.reason };
  if (owner && readConfig(owner).format > FORMAT_VERSION) return { blocked: `${NEWER_FORMAT} Tell the person.` };
  const { text, secrets, lines } =
    owner && isPage(path) ? await redact(verdict.text, [write.before ?? ""]) : { text: verdict.text, secrets: 0, lines: [] };

  const judged = governed
    ? await judgeByRules(context, governed, seen, spellings, { ...write, after: text })
    : { guards: [], note: "" };
  if ("blocked" in judged) return judged;
  const note = joinLines(
    verdict.action === "allow" && verdict.note,
    redactionNotice(secrets, placesIn(path, lines)),
    judged.note,
  );
  const asks = [...(verdict.action === "ask" ? [verdict] : []), ...judged.guards.map((rule) => askAboutGuard(rule, path))];
  const [first] = asks;
  if (!first) return { text, note };

  const reasons = asks.map(({ rule }) => rule);
  if (!context.person) return { blocked: joinLines(reasons, `There is nobody to ask here. ${first.wayForward}`, judged.note) };
  const keeper = owner ?? home;
  const edit = { path, before: write.before, after: text };
  const updates = verdict.action === "ask" && verdict.isPage ? [{ ...edit, approves: true }] : [];
  let seals: SealPlan | undefined;
  let preview: string[] = [];
  try {
    if (keeper && updates.length > 0) {
      seals = await planSeals(context, keeper, updates);
      const { previewRules } = await late(() => import("../rules/vet.ts"));
      preview = await previewRules(context, keeper, [{ page: describePage(path, text), text }]);
    }
  } catch (error) {
    if (error instanceof BrainError) return { blocked: joinLines(reasons, `${error.message} ${first.wayForward}`) };
    throw error;
  }
  const page = seals?.pages[0];
  const body = joinLines(
    reasons,
    page?.action === "seal" && "A yes approves the page anew.",
    seals?.notes,
    preview,
    `\n${keeper && page ? await showUpdate(keeper, page) : formatDiff(edit)}`,
  );
  const onDisk = (): string | undefined => readBytes(file)?.toString();
  const shownAgainst = onDisk();
  if (!(await context.person.confirm(`Let the agent change ${path}?`, body))) {
    return { blocked: joinLines(reasons, `The person said no. ${first.wayForward}`) };
  }
  if (onDisk() !== shownAgainst) return { blocked: `${path} changed while the person was deciding. Read it again, then retry.` };

  const agreed = page?.text ?? text;
  if (keeper) {
    const logged = seals ? [...seals.changes, logLine(context.now(), `edit approved: ${path}, by ${seals.by}`)] : [];
    await applyChanges(keeper, [...(await grant([file], page?.action === "unseal" ? "" : digestOf(agreed))), ...logged]);
  }
  return {
    text: agreed,
    wasAgreed: true,
    note: joinLines(page?.action === "seal" && "The person approved this change, and the page is sealed anew.", note),
  };
}

function askAboutGuard(rule: Rule, path: string): { rule: string; wayForward: string } {
  return {
    rule: `Under the constraint ${nameRule(rule)}, ${path} changes only under an approved commitment or on the person's yes. ${rule.page.gist}`,
    wayForward: "Draft an ADR whose `authorizes` covers this path with brain_draft, then call brain_propose.",
  };
}

/** What the file's place says: the table of each home that holds it. A symlink is judged at both of its ends. */
function judgeByPlace(
  { actor, cwd, env }: Context,
  home: Home | undefined,
  spellings: readonly string[],
  { before, after }: Write,
): { verdict: Verdict; owner: Home | undefined; path: string } {
  const known = [home?.root, personalFolder(env)];
  const places = spellings.flatMap((file) => {
    const roots = [...ancestorsOf(file)].slice(1).filter((folder) => known.includes(folder) || isHome(folder));
    return (roots.length > 0 ? roots : [undefined]).map((root) => ({ file, root }));
  });
  const judged = places.map(({ file, root }) => {
    const path = pathWithin(root ?? cwd, file) ?? file;
    const owner = root === undefined ? undefined : { root: realPath(root) };
    const judge = (): Verdict => {
      if (
        actor === "background" &&
        !(owner && owner.root === home?.root && isPage(path) && /^wiki\/[^/]+\/ai-suggestions\//.test(path))
      ) {
        return block(
          "Background work writes only in its own home: pages under wiki/<scope>/ai-suggestions/, and the inbox. Use brain_draft or brain_capture.",
        );
      }
      if (toPosix(file).toLowerCase().endsWith(`/${POINTER}`)) return askAboutSettings("The pointer to the brain's home", after);
      return owner ? judgeHomeWrite(path, before, after, actor) : { action: "allow", text: after };
    };
    return { verdict: judge(), owner, path };
  });
  const strictest = (["block", "ask", "allow"] as const).flatMap((action) =>
    judged.filter(({ verdict }) => verdict.action === action),
  );
  return strictest[0] ?? { verdict: { action: "allow", text: after }, owner: undefined, path: "" };
}

/** What the constraints and the governing pages say. */
async function judgeByRules(
  context: Context,
  { home, checkout }: Governed,
  seen: SeenPages,
  spellings: readonly string[],
  { before, after, planned = new Map() }: Write,
): Promise<{ blocked: string } | { guards: Rule[]; note: string }> {
  const { rules } = checkout;
  const scopedFiles = spellings.flatMap((file) => scopedInAnyCheckout(checkout, file));
  const config = readConfig(home);
  const { approvals } = config;
  const unseen = await withCatalog(home, (catalog) => seen.unseenPages(catalog, scopedFiles, approvals));

  const [file = ""] = spellings;
  const edit = { file, places: scopedFiles, before, after };
  const findings = await judgeStep(rulebookOf(context, home, rules), [edit], { planned: new Map([...planned, [file, after]]) });
  const stop = (...reasons: string[]): { blocked: string } => ({ blocked: joinLines(reasons, seen.present(unseen, approvals)) });
  const violations = withoutRepeats(findings.filter(isStopping));
  if (violations.length > 0) {
    return stop(
      formatFindings(violations, ({ line, identity }) => (identity ? `Line ${line}` : "This write")),
      violations.some(({ identity, isUnchecked }) => identity && !isUnchecked)
        ? "To move old code here, remove it from its file first."
        : "",
      "If the rule is wrong here, tell the person: only they can change it or approve a waiver.",
    );
  }
  const guards = findings.filter(isForbidden).map(({ rule }) => rule);
  const stops = flag(config, "intent_first", true) && !unseen.every(isAdvice);
  if (stops && (guards.length === 0 || context.person))
    return stop("Stopped once, so that you see this first. If your change respects it, make the same call again.");
  const pages = stops || flag(config, "enrich_tool_results", true) ? seen.presentNew(unseen, approvals) : "";
  return { guards, note: joinLines(noticesOf(findings, seen), noteOnBet(rules, scopedFiles, approvals, seen), pages) };
}
