import { join } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { readBlocks } from "../../core/intent/blocks.ts";
import { isAmbient, isBuilt, isCode, isCompiled, isTest } from "../../core/intent/checkout.ts";
import { draftBlocks } from "../../core/intent/draft/blocks.ts";
import type { Known } from "../../core/intent/draft/drafter.ts";
import { missingPackagesNote } from "../../core/intent/report.ts";
import { classOf, type Kind, needsApproval } from "../../core/pages/kinds.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { exists, isFolder, pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Context } from "../context.ts";
import { areaOfPage, checkoutOfScope, codeFolderOf, openScope, type Scope } from "./approved.ts";

/** More than a person would read before approving. */
const MAX_FILES = 200;

export interface CodeDraft {
  /** Markdown, for the page's main section. */
  blocks: string;
  /** For its `implemented_in`. */
  path: string;
  notes: string;
  leftOut: { name: string; reason: string }[];
}

/** Intent blocks that say what a file, or the files in a folder, have today. */
export async function draftFromCode(context: Context, scopeName: string, kind: Kind, typed: string): Promise<CodeDraft> {
  if (!needsApproval(kind) || kind.name === "constraint")
    throw new BrainError(`Blocks count only in a commitment or a record, and not in a ${kind.name}. Draft an adr from ${typed}.`);
  const scope = await openScope(context, scopeName);
  const folder = codeFolderOf(scope);
  if (!folder)
    throw new BrainError(`${scope.name} has no repository to read ${typed} from. Run \`pi-brain link ${scope.name} <dir>\`.`);
  const named = [context.cwd, folder].map((base) => resolvePath(base, typed.replace(/^@/, ""))).filter(exists);
  const path = named.map((file) => pathWithin(folder, realPath(file))).find((each) => each !== undefined);
  if (path === undefined) throw new BrainError(`There is no ${typed} in ${folder}. Name a file of ${scope.name}'s code.`);

  const checkout = checkoutOfScope(scope, folder);
  const isReadable = (each: string): boolean =>
    (isCode(each) || each.endsWith(".prisma")) && !isCompiled(each) && !isBuilt(checkout.read(each) ?? "");
  const isInside = (each: string): boolean => (path === "" || each.startsWith(`${path}/`)) && !isTest(each) && !isAmbient(each);
  const paths = checkout.paths.filter(isFolder(join(folder, path)) ? isInside : (each) => each === path).filter(isReadable);
  if (paths.length === 0)
    throw new BrainError(
      `${typed} holds no TypeScript, JavaScript or Prisma schema that people wrote and git does not ignore. Name one that does.`,
    );
  if (paths.length > MAX_FILES)
    throw new BrainError(`${typed} has ${paths.length} source files, and one page takes ${MAX_FILES}. Name a subfolder.`);

  const { text, drafted, leftOut, missingPackages } = draftBlocks(checkout, paths, await knownParts(scope));
  const remarks = joinLines(
    leftOut.length > 0 && "Left out:",
    firstLines(
      leftOut.map(({ name, reason }) => `  ${name}: ${reason}`),
      10,
      "--json lists all",
    ),
    missingPackagesNote(missingPackages),
  );
  if (drafted.length === 0)
    throw new BrainError(joinLines(`${typed} has no model, exported function or route that a block can describe.`, remarks));
  const nouns = { data_model: "model", enum: "enum", functions: "function", endpoints: "endpoint" };
  const amounts = [...Map.groupBy(drafted, ({ is }) => nouns[is])].map(([noun, same]) => count(same.length, noun)).join(", ");
  return {
    blocks: text,
    path: path || "**",
    leftOut,
    notes: joinLines(`Its blocks say what the code has today: ${amounts}.`, remarks),
  };
}

/** What the scope's pages already describe, approved or not, so that two drafts never give one name two meanings. */
function knownParts({ home, name }: Scope): Promise<Known[]> {
  return withCatalog(home, (catalog) =>
    catalog
      .entries({ type: "page", scope: name })
      .filter(({ status }) => classOf(status) !== "past")
      .flatMap((page) =>
        readBlocks(page.path, readHomeBytes(home, page.path)?.toString() ?? "")
          .flatMap(({ parts, faults }) => (faults.length === 0 ? parts : []))
          .filter((part) => part.is === "model" || part.is === "function")
          .map((part) => ({ part, covers: areaOfPage(page)?.covers })),
      ),
  );
}
