import { type Approvals, isInForce, sealFault } from "../approval/standing.ts";
import { fillSections } from "../markdown/generated.ts";
import { linkTo } from "../markdown/write.ts";
import type { Summary } from "../pages/entry.ts";
import { classOf, findKind } from "../pages/kinds.ts";
import { firstLines } from "../text.ts";

export const STATE_KINDS = ["state", "roadmap", "options"];

const MAX_LISTED = 200;

/** Refreshes the generated sections of a state, roadmap or options page. The `org` scope sees every scope. */
export function refreshStatePage(
  path: string,
  text: string,
  scope: string,
  pages: readonly Summary[],
  approvals: Approvals,
): string {
  const current = pages.filter(
    (page) =>
      (scope === "org" || page.scope === scope) &&
      page.kind !== "" &&
      findKind(page.kind)?.layer !== "view" &&
      classOf(page.status) !== "past",
  );
  const isStable = (page: Summary): boolean => page.confidence === "high" && !sealFault(page, approvals);
  const sections = new Map<string, (page: Summary) => boolean>([
    ["stable", isStable],
    ["uncertain", (page) => !isStable(page)],
    ["committed", (page) => isInForce(page, approvals) && ["accepted", "living"].includes(page.status)],
    ["shaping", (page) => classOf(page.status) === "unapproved" && page.kind !== "note"],
  ]);
  return fillSections(text, (name) => {
    const belongs = sections.get(name);
    if (!belongs) return undefined;
    const links = current.filter(belongs).map((page) => linkTo(path, page));
    return (
      firstLines(links, MAX_LISTED)
        .map((line) => `- ${line}`)
        .join("\n") || "_Nothing yet._"
    );
  });
}
