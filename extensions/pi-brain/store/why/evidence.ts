import { digestOf } from "../../core/digest.ts";
import { bodyOf } from "../../core/markdown/split.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { appliesIn } from "../../core/rules/rules.ts";
import { Evidence } from "../../core/why/evidence.ts";
import { indexMentions, type MentionKind, type Mentions } from "../../core/why/mentions.ts";
import { mayBeFound } from "../../core/why/why.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { readHomeBytes } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import type { Root } from "../repositories/links.ts";
import { readCached, writeCached } from "./cache.ts";
import { citingCommits, historyMark } from "./history.ts";

/** The pages for which evidence is sought, and a digest that changes when one of them does. */
export interface Candidates {
  pages: Entry[];
  digest: string;
}

function candidates(catalog: Catalog): Candidates {
  const pages = catalog.entries({ type: "page", kind: ["decision", "record"] }).filter(mayBeFound);
  return { pages, digest: digestOf(pages.map(({ path, digest }) => path + digest).join()) };
}

export const candidatesOf = (catalog: Catalog): Candidates => catalog.remember(candidates);

/** Each kind is worked out at its first use, since the words cost the most and not every caller needs them. */
function mentionsOf(home: Home, { pages, digest }: Candidates): (kind: MentionKind) => Mentions {
  const known: Partial<Record<MentionKind, Mentions>> = {};
  const load = (kind: MentionKind): Mentions => {
    // A look at the past must not push out what today's answers need.
    const name = home.past ? `past-${kind}` : kind;
    const kept = readCached<{ digest: string; entries: [string, number[]][] }>(home, name);
    if (kept?.digest === digest) return new Map(kept.entries);
    const texts = pages.map(({ path, title }) => ({ title, text: bodyOf(readHomeBytes(home, path)?.toString() ?? "") }));
    const mentions = indexMentions(texts, kind);
    writeCached(home, name, { digest, entries: [...mentions] });
    return mentions;
  };
  return (kind) => (known[kind] ??= load(kind));
}

const latest = new Map<string, { key: string; evidence: Evidence }>();

/** The same instance for as long as the pages and the checkout's history stay as they are. */
export async function evidenceFor(home: Home, found: Candidates, root: Root): Promise<Evidence | undefined> {
  const applies = (page: Entry): boolean => appliesIn({ scope: page.scope || "org" }, root);
  const amount = found.pages.filter(applies).length;
  if (amount === 0) return undefined;
  const mark = await historyMark(root.folder);
  const key = [home.root, found.digest, amount, mark].join();
  if (latest.get(root.folder)?.key !== key) {
    const commits = await citingCommits(home, root.folder, mark);
    latest.set(root.folder, { key, evidence: new Evidence(found.pages, applies, mentionsOf(home, found), commits) });
  }
  return latest.get(root.folder)?.evidence;
}
