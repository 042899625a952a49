import { basename } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { type Change, freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { noteStem, PERSONAL_SCOPE } from "../../core/notes/note.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { pageId } from "../../core/pages/paths.ts";
import { type Conversation, firstPart, parseConversation } from "../../core/scans/conversation.ts";
import {
  coverageOf,
  coveredLength,
  formatSessionNote,
  projectPage,
  untouchedSummary,
  withKnownLinks,
} from "../../core/scans/session-note.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip, firstLines, joinLines, localDate, oneLine } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readBytes } from "../../store/disk/files.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { conversationFolders, listConversations, type SavedConversation } from "../../store/scans/conversations.ts";
import { search } from "../../store/search/search.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context, Outcome } from "../context.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { workPrompt } from "../models/grounding.ts";
import { requireAsked } from "../models/runner.ts";
import { type Scan, type ScanItem, type Summariser, startScan } from "./scan.ts";

const DEFAULT_LIMIT = 500;
const MAX_FILE_BYTES = 200_000_000;
/** The most calls that one conversation gets in one scan. */
const MAX_PARTS = 100;
const OFFERED_LINKS = 8;

interface Item extends SavedConversation, ScanItem {
  /** From an earlier scan. */
  note: Entry | undefined;
  /** The note of the conversation that it was forked from. */
  parentNote: Entry | undefined;
}

async function readConversation({ file, size }: SavedConversation): Promise<Conversation | undefined> {
  const conversation = size > MAX_FILE_BYTES ? undefined : parseConversation(readBytes(file)?.toString() ?? "");
  if (!conversation) return undefined;
  // Redacted before they are cut, since half a secret is not recognised.
  const [title, transcript] = [await redact(conversation.title), await redact(conversation.transcript.toWellFormed())];
  return { ...conversation, title: clip(oneLine(title.text), 70), transcript: transcript.text };
}

async function planConversations(
  home: Home,
  saved: readonly SavedConversation[],
  signal: AbortSignal,
): ReturnType<Scan<Item>["plan"]> {
  const notes = (await withCatalog(home, (catalog) => catalog.pages())).filter(({ fields }) => textOf(fields, "session_id"));
  const notesBy = (key: string): Map<string, Entry> => new Map(notes.map((note) => [textOf(note.fields, key), note]));
  const [byId, byFile] = [notesBy("session_id"), notesBy("session_file")];
  const met = new Set<string>();
  const todo: Item[] = [];
  const remarks: string[] = [];
  let unchanged = 0;
  for (const entry of saved) {
    const stamped = byFile.get(entry.file)?.fields;
    if (stamped && textOf(stamped, "session_stamp") === entry.stamp) {
      met.add(textOf(stamped, "session_id"));
      unchanged++;
      continue;
    }
    await pause(undefined, { signal });
    if (entry.size > MAX_FILE_BYTES) remarks.push(`${entry.file} is over the limit of 200 MB.`);
    const conversation = await readConversation(entry);
    // Of two copies of a conversation, the one changed last counts.
    if (!conversation || met.has(conversation.id)) continue;
    met.add(conversation.id);
    const note = byId.get(conversation.id);
    const bytes = Buffer.byteLength(
      conversation.transcript.slice(note ? coveredLength(note.fields, conversation.transcript) : 0),
    );
    if (bytes === 0) unchanged++;
    else if (note && untouchedSummary(readHomeFile(home, note.path) ?? "") === undefined)
      remarks.push(`${note.path} was edited, so it stays as it is. Delete it to have it written anew.`);
    else todo.push({ ...entry, name: basename(entry.file), bytes, note, parentNote: byFile.get(conversation.parent) });
  }
  return { todo, unchanged, skipped: saved.length - unchanged - todo.length, remarks: firstLines(remarks, 5) };
}

/** Goes through a conversation part by part, saving the note after each. That is also how a scan resumes, or catches up. */
async function summarise(context: Context, home: Home, item: Item, { ask, bytes }: Summariser): Promise<void> {
  const conversation = await readConversation(item);
  if (!conversation) throw new BrainError("It changed during the scan.");
  const { id, title, transcript, cwd, startedAt } = conversation;
  const today = localDate(context.now());
  const created = Number.isNaN(Date.parse(startedAt)) ? today : localDate(new Date(startedAt));
  const project = projectPage(cwd, today);
  const links = [project.path, ...(item.parentNote ? [item.parentNote.path] : [])].map(pageId);
  const { hits: nearby } = await search(home, transcript.slice(0, 500), { kind: ["note"], limit: OFFERED_LINKS });
  const offered = nearby.filter(({ path }) => path !== item.note?.path && path !== project.path).map(({ path }) => pageId(path));

  let path = item.note?.path;
  let note = path && readHomeFile(home, path);
  const fitsWhole = firstPart(transcript, bytes) === transcript;
  let covered = item.note && note && !fitsWhole ? coveredLength(item.note.fields, transcript) : 0;
  let summary = (covered > 0 && note && untouchedSummary(note)) || "";
  for (let parts = 0; covered < transcript.length; parts++) {
    if (parts === MAX_PARTS) throw new BrainError(`It takes more than ${MAX_PARTS} calls, the limit for one scan.`);
    const part = firstPart(transcript.slice(covered), bytes);
    const prompt = joinLines(
      offered.length > 0 && `Notes that you may link to: ${offered.map((target) => `[[${target}]]`).join(", ")}\n`,
      summary && `<note_so_far>\n${firstPart(summary, Math.floor(bytes / 2))}\n</note_so_far>\n`,
      `<conversation>\n${part.trim()}\n</conversation>`,
    );
    summary = withKnownLinks(await ask(`note of session ${id}`, workPrompt(home, "session-note"), prompt), offered);
    covered += part.length;
    const fields = {
      session_id: id,
      session_file: item.file,
      session_covered: coverageOf(transcript.slice(0, covered)),
      session_stamp: covered === transcript.length ? item.stamp : undefined,
    };
    const before = note;
    const after = formatSessionNote({ title, summary, links, created, updated: today, fields }, before);
    await applyChanges(home, (): Change[] => {
      path ??= freePath(noteStem(PERSONAL_SCOPE, `${created} ${title}`), (taken) => hasFile(home, taken));
      return [
        { path, before, after, verbatim: true },
        { path: project.path, amend: (text = project.text) => text },
      ];
    });
    note = after;
  }
}

export async function scanSessions(context: Context, { limit = DEFAULT_LIMIT }: { limit?: number }): Promise<Outcome> {
  requireAsked(context, "scan their conversations");
  const folders = [...(context.conversationFolders?.() ?? []), ...conversationFolders(context.cwd, context.env)];
  const saved = listConversations(folders);
  if (saved.length === 0) return { text: `pi has no saved conversations in ${folders.join(" or ")}.`, data: { planned: 0 } };
  const home = await writablePersonalHome(context);
  return startScan<Item>(context, {
    key: "sessions",
    home,
    noun: "conversation",
    destination: `the personal brain (${home.root})`,
    limit,
    maxCalls: MAX_PARTS,
    plan: (signal) => planConversations(home, saved, signal),
    summarise: (item, summariser) => summarise(context, home, item, summariser),
  });
}
