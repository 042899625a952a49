import { isInForce } from "../../core/approval/standing.ts";
import { isOwnSource } from "../../core/scans/source-files.ts";
import { count, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories, scopedFilesOf } from "../../store/repositories/links.ts";
import { waitingPages } from "../approval/waiting.ts";
import type { Context, Outcome } from "../context.ts";
import { pagesBearingOn } from "../why/bearing.ts";
import type { Target } from "./target.ts";

/** Enough files to tell the share within ten points, however large the repository. */
const SAMPLE = 100;

/** What the brain knows of a repository: its decisions, how much of the code `why` finds one for, and what waits. */
export async function summarize({ env }: Context, { top, home, scope, paths }: Target): Promise<Outcome> {
  const { approvals } = readConfig(home);
  const { decisions, waiting } = await withCatalog(home, (catalog) => ({
    decisions: catalog.summaries({ type: "page", kind: "decision", scope }),
    waiting: waitingPages(catalog, approvals).length,
  }));
  const code = paths.filter(isOwnSource);
  const size = Math.min(code.length, SAMPLE);
  const sample = Array.from({ length: size }, (_, index) => code[Math.floor((index * code.length) / size)]);
  const repositories = await findRepositories(home, top, env);
  const bearing = await pagesBearingOn(
    home,
    sample.map((path) => scopedFilesOf(repositories, `${top}/${path}`)),
  );
  const reached = bearing.filter((pages) => pages.some(({ page }) => page.kind === "decision")).length;
  const percent = Math.round((100 * reached) / Math.max(size, 1));
  const inForce = decisions.filter((page) => isInForce(page, approvals)).length;
  return {
    text: joinLines(
      decisions.length === 0
        ? "The brain has no decisions for this code yet. Draft one with `pi-brain new adr`."
        : `The brain knows ${count(decisions.length, "decision")} (${inForce} in force), which reach ${size < code.length ? "about " : ""}${percent}% of the code's ${count(code.length, "file")}.`,
      waiting === 0
        ? "Nothing waits for review."
        : `${count(waiting, "page waits", "pages wait")} for review: \`pi-brain review\`.`,
    ),
    data: { decisions: decisions.length, reach: percent / 100, waiting },
  };
}
