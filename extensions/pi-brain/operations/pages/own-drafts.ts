import { digestOf } from "../../core/digest.ts";
import type { Amendment } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { parsePage } from "../../core/pages/frontmatter.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { wordOf } from "../../core/yaml/values.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { localFile } from "../../store/home/local.ts";
import type { Context } from "../context.ts";

const MAX_KEPT = 200;

/** The digest of each draft as an agent's conversation left it. Keys are digests too, so no page is named here. */
const drafts = localFile<Record<string, string>>("own-drafts.json", {});

const keyOf = ({ conversation }: Context, path: string): string => digestOf(`${conversation} ${path}`).slice(0, 24);

export function rememberDraft(context: Context, { path, after = "" }: { path: string; after: string | undefined }): Amendment[] {
  if (context.conversation === undefined) return [];
  const entry = [keyOf(context, path), digestOf(after)] as const;
  return [
    { ...drafts.update((known) => Object.fromEntries([...Object.entries(known), entry].slice(-MAX_KEPT))), verbatim: true },
  ];
}

/** The text of a draft that this conversation made. One that has been edited since is refused, since the edit would be lost. */
export function ownDraftAt(context: Context, home: Home, path: string): string | undefined {
  const digest = context.conversation === undefined ? undefined : drafts.read(home)[keyOf(context, path)];
  const text = digest && readHomeFile(home, path);
  if (!text || digestOf(text) === digest) return text;
  if (classOf(wordOf(parsePage(text).fields, "status")) !== "unapproved") return undefined;
  throw new BrainError(`Your draft ${path} has been edited since. Read it and use \`edit\`, or give another title.`);
}
