import { join } from "node:path";
import { findBlock, RULES_MARKS } from "../../core/instructions/format.ts";
import { isMarkdown, toPosix } from "../../core/pages/paths.ts";
import { type Finding, judge, type Rulebook } from "../../core/rules/judge.ts";
import type { Surroundings } from "../../core/rules/kinds/kind.ts";
import type { Rule, ScopedFile } from "../../core/rules/rules.ts";
import { type ImportResolver, importResolver } from "../../core/syntax/resolve.ts";
import { Source } from "../../core/syntax/source.ts";
import { applySplices, localDate } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { openRepository } from "../../store/rules/repository.ts";
import type { Context } from "../context.ts";

/** One file of a change. The texts are needed only where a rule reads them. */
export interface FileEdit {
  /** Absolute. */
  file: string;
  /** Its path in each folder whose rules apply to it. */
  places: readonly (ScopedFile & { folder: string })[];
  before?: string | undefined;
  after?: string | undefined;
  theirs?: string | undefined;
}

export interface FileFinding extends Finding {
  file: string;
  /** The checkout that its `path` starts from. */
  folder: string;
}

/** What each enforcer knows in its own way about the history of a checkout. */
export type History = (folder: string) => Omit<Surroundings, "imports">;

/** For judging files as they are, and not a change. */
export const NO_HISTORY: History = () => ({ changedInBranch: async () => [], alteredCommitted: async () => [] });

export function rulebookOf({ now }: Pick<Context, "now">, home: Home, rules: readonly Rule[]): Rulebook {
  return { rules, approvals: readConfig(home).approvals, today: localDate(now()) };
}

/** AGENTS.md, or the file that it links to, may hold a copy of the rules, which quote what they forbid. Other lines keep their numbers. */
function withoutQuotedRules(file: string, text: string): string {
  const block = isMarkdown(file) && findBlock(text, RULES_MARKS);
  return block ? applySplices(text, [{ ...block, text: text.slice(block.start, block.end).replace(/.+/g, "") }]) : text;
}

/** Holds a change to the rules of every folder that it touches. Pass the same `resolvers` to judge one checkout in parts. */
export async function judgeEdits(
  book: Rulebook,
  edits: readonly FileEdit[],
  history: History,
  resolvers = new Map<string, Promise<ImportResolver>>(),
): Promise<FileFinding[]> {
  const placed = edits.flatMap(({ file, places, ...texts }) => {
    const [before, after, theirs] = [texts.before, texts.after, texts.theirs].map((text) =>
      text === undefined ? undefined : new Source(toPosix(file), withoutQuotedRules(file, text)),
    );
    return places.map((place) => {
      // The rules of a main checkout also apply in its worktrees, which have files and a history of their own.
      const folder = toPosix(file).endsWith(`/${place.path}`) ? file.slice(0, -place.path.length - 1) : place.folder;
      return { file, place, folder, path: place.path, before, after, theirs };
    });
  });
  const found = new Map<string, FileFinding>();
  for (const inFolder of Map.groupBy(placed, ({ folder }) => folder).values()) {
    for (const files of Map.groupBy(inFolder, ({ place }) => place.hasScope).values()) {
      const [first] = files;
      if (!first) continue;
      const { folder } = first;
      const imports = (): Promise<ImportResolver> => {
        const resolver = resolvers.get(folder) ?? openRepository(folder).then(importResolver);
        resolvers.set(folder, resolver);
        return resolver;
      };
      const byPath = new Map(files.map((one) => [one.path, one]));
      for (const finding of await judge(book, first.place, [...byPath.values()], { ...history(folder), imports })) {
        const file = byPath.get(finding.path)?.file ?? join(folder, finding.path);
        const key = [finding.rule.page.path, file, finding.line, finding.what].join("\0");
        if (!found.has(key)) found.set(key, { ...finding, file, folder });
      }
    }
  }
  return [...found.values()];
}
