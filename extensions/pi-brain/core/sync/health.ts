import type { Approvals } from "../approval/standing.ts";
import type { Edge } from "../links/graph.ts";
import type { Summary } from "../pages/entry.ts";
import { CONFIG } from "../pages/paths.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { count } from "../text.ts";

export function deadLinkProblem({ source, target, kind, line, provenance }: Edge): Problem {
  if (kind === "citation" || kind === "sources")
    return warningAt(source, line, `Cites ${target}, which does not exist. Fix the path, or ingest the source.`);
  const subject = provenance === "frontmatter" ? `\`${kind}\` names` : "Dead link to";
  return warningAt(source, line, `${subject} ${target}, which does not exist. Fix the link, or create the page.`);
}

/** An error for each false claim of approval, or one warning for all in a home that has not adopted seals. */
export function sealProblems(pages: readonly Summary[], approvals: Approvals): Problem[] {
  const unsealed = pages.filter(({ seal }) => seal === "missing" || seal === "broken");
  if (approvals === "required") return unsealed.map(sealError);
  if (unsealed.length === 0) return [];
  return [
    warningAt(
      CONFIG,
      1,
      `${count(unsealed.length, "page counts", "pages count")} as approved without a valid seal. Run \`pi-brain adopt\` to seal them.`,
    ),
  ];
}

export function sealError({ path, status, seal }: Summary): Problem {
  const cause =
    seal === "broken"
      ? "The seal is broken: the page changed after it was approved, or was copied from another scope"
      : `The status is \`${status}\`, but the page has no seal of approval`;
  return errorAt(
    path,
    1,
    `${cause}. A person mends it with \`pi-brain accept ${path}\`${seal === "broken" ? ", or undoes the change with `pi-brain restore`" : ""}.`,
  );
}
