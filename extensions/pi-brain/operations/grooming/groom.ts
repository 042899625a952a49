import type { PageUpdate } from "../../core/approval/sealing.ts";
import { holdsTrue } from "../../core/approval/standing.ts";
import { freePath } from "../../core/edits.ts";
import { inFile } from "../../core/errors.ts";
import { archivePath, findChores, isOlderThan, OLD_ITEM_DAYS, STALE_DAYS, vouchedAt } from "../../core/grooming/chores.ts";
import { outlivedConstraints } from "../../core/grooming/ties.ts";
import { addItemsOnce, parseInbox, resolveItems } from "../../core/inbox/items.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { setFields } from "../../core/pages/frontmatter.ts";
import { clip, count, joinLines, localDate, oneLine } from "../../core/text.ts";
import type { FieldChanges } from "../../core/yaml/write.ts";
import { readInbox } from "../../store/branches/read.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { lastCommitTimes } from "../../store/git/history.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, requireKnownScope } from "../../store/repositories/links.ts";
import { decide, type Proposal, planPages } from "../approval/plan.ts";
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { newItem } from "../inbox/items.ts";
import { planRecord } from "../pages/draft.ts";
import { findDriftedRecords } from "./record-drift.ts";
import { findTies } from "./ties.ts";

interface Grooming extends Proposal {
  notes: string[];
  /** The chores that need judgement, which groom lists and does not apply. */
  followUps: string[];
}

async function proposeGrooming(context: Context, home: Home, scope: string | undefined): Promise<Grooming> {
  const now = context.now();
  const today = localDate(now);
  const { approvals } = readConfig(home);
  const repositories = await findRepositories(home, context.cwd, context.env);
  if (scope && scope !== "brain") requireKnownScope(repositories, scope);
  const inScope = (thing: { scope: string }): boolean => scope === undefined || thing.scope === scope;
  const { all, edges } = await withCatalog(home, (catalog) => ({ all: catalog.pages(), edges: graphOf(catalog).edges }));
  const pages = all.filter(inScope);
  const isUndated = pages.some((page) => page.confidence === "high" && page.kind !== "meta" && vouchedAt(page) === undefined);
  const { stale, finished, unrecorded } = findChores(
    pages,
    all,
    edges,
    approvals,
    now,
    isUndated ? await lastCommitTimes(home.root) : new Map(),
  );

  const items = parseInbox(readInbox(home));
  const bySummary = Map.groupBy(items, ({ summary }) => summary);
  const records = pages.filter((page) => page.kind === "record" && holdsTrue(page, approvals));
  const queued = (await findDriftedRecords(records, repositories)).flatMap(({ record, cause, at }) => {
    const summary = `Check the record ${record.path}: ${cause}`;
    // Closing the item says that the record still holds, until the code changes on a later day.
    const isKnown = bySummary
      .get(summary)
      ?.some((item) => (item.resolved ?? today) >= localDate(new Date(Math.min(at, now.getTime()))));
    return isKnown ? [] : [newItem(context, "task", record.scope || "org", summary)];
  });
  const ties = await findTies(home, pages, repositories, approvals);
  const offers = ties.offers.filter(({ page }) => ![...stale, ...finished].includes(page));
  const doubts = [
    ...ties.dead.map(({ page, glob }) => ({ page, cause: `its glob ${glob} matches no file` })),
    ...outlivedConstraints(pages, all, edges).map(({ constraint, decision }) => ({
      page: constraint,
      cause: `it is active, but its decision ${decision.path} was superseded`,
    })),
  ];
  for (const { page, cause } of doubts) {
    const summary = `Check ${page.path}: ${cause}`;
    if (!items.some((item) => item.summary === summary)) queued.push(newItem(context, "task", page.scope || "org", summary));
  }
  const old = items.filter((item) => item.resolved === undefined && inScope(item) && isOlderThan(OLD_ITEM_DAYS, item.date, now));
  const drafts = [
    ...new Map(unrecorded.map((page) => planRecord(context, home, page)).map((draft) => [draft.path, draft])).values(),
  ];

  const update = ({ path }: Entry, changes: FieldChanges): PageUpdate => {
    const before = readHomeFile(home, path) ?? "";
    return { path, before, after: inFile(path, () => setFields(before, changes)) };
  };
  const notes = [
    ...stale.map(({ path }) => `Lower the confidence of ${path} to medium: nobody has vouched for it in ${STALE_DAYS} days.`),
    ...finished.map(
      ({ path, status }) => `Archive ${path}: it is ${status === "delivered" ? "delivered and recorded" : status}.`,
    ),
    ...unrecorded.map(({ path }) => `Draft a record for ${path}: it was delivered without one.`),
    ...offers.map(
      ({ page, globs }) =>
        `Set applies_to of ${page.path} to ${globs.join(", ")}: that code and the page name each other, or commits tie them.`,
    ),
    ...queued.map(({ summary }) => `Queue in the inbox: ${summary}`),
    ...old.map(({ id, date, summary }) => `Close the inbox item ${id}, open since ${date}: ${clip(oneLine(summary), 80)}`),
  ];
  return {
    title: `Apply ${count(notes.length, "grooming step")}?`,
    notes,
    listed: true,
    updates: [
      ...stale.map((page) => update(page, { confidence: "medium" })),
      // A superseded page keeps its status, which is how `why` finds its successor.
      ...finished.map((page) => update(page, { archived_at: today, ...(page.status === "delivered" && { status: "archived" }) })),
      ...offers.map(({ page, globs }) => update(page, { applies_to: globs })),
      ...drafts,
    ],
    moves: new Map(finished.map(({ path }) => [path, freePath(archivePath(path).slice(0, -3), (taken) => hasFile(home, taken))])),
    extra: [
      addItemsOnce(queued),
      {
        ...resolveItems(
          old.map(({ id }) => id),
          today,
          `closed by grooming, after more than ${OLD_ITEM_DAYS} days`,
        ),
        verbatim: true,
      },
    ],
    log: [`groom: ${count(notes.length, "step")}${scope ? ` in ${scope}` : ""}`],
    followUps: [
      ...drafts.map(({ path }) => `Fill in the draft record ${path}`),
      ...queued.map(({ id, summary }) => `${summary} (inbox item ${id})`),
    ],
  };
}

export async function groom(context: Context, { scope }: { scope?: string }): Promise<Outcome> {
  const home = requireHome(context);
  let plan: Grooming | undefined = await proposeGrooming(context, home, scope);
  const steps = plan.notes;
  if (steps.length === 0) return { text: "Nothing needs grooming.", data: { steps, applied: false } };
  const lines = steps.map((step) => `- ${step}`);
  if (!context.person) {
    const { sideEffects } = await planPages(context, home, plan);
    return {
      text: joinLines(`${count(steps.length, "grooming step")}, not applied without a person's yes:`, lines, sideEffects),
      data: { steps, applied: false },
    };
  }
  const made = await decide(context, home, async () => {
    const next = plan ?? (await proposeGrooming(context, home, scope));
    plan = undefined;
    return next;
  });
  if (!made) return declined();
  const text = joinLines(
    `Applied ${count(made.notes.length, "grooming step")}:`,
    made.notes.map((step) => `- ${step}`),
    made.sideEffects,
  );
  const handoff = { skill: "brain-groom", request: joinLines(made.followUps.map((task) => `- ${task}`)) };
  return { text, data: { steps: made.notes, applied: true }, ...(made.followUps.length > 0 && { handoff }) };
}
