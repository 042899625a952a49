import type { ExtensionCommandContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { BrainError, messageOf } from "../../core/errors.ts";
import { messageText } from "../../core/models/pi-messages.ts";
import { clip, joinLines, oneLine } from "../../core/text.ts";
import { isDecisionBrief, type Remark, topicInHeading, topicOf } from "../../core/thinking/brief.ts";
import type { Context, Outcome } from "../../operations/context.ts";
import { saveAsDecision, saveBrief } from "../../operations/thinking/brief.ts";
import { draftBrief } from "../../operations/thinking/draft-brief.ts";
import { openModel } from "../models/model.ts";
import { show } from "../session/output.ts";
import { runOperation } from "../session/run-command.ts";
import type { Session } from "../session/session.ts";
import { lastMark, type PlacedMark } from "../session/storm-state.ts";
import type { StormMode } from "./storm-mode.ts";

const CONTINUE = "Continue brainstorming";
const FINISH = "Finish with a brief";
const CANCEL = "Cancel without a brief";
const TO_MARKDOWN = "Brief to markdown";
const TO_DECISION = "Brief to a draft decision";

const ENDINGS = new Map([
  [TO_DECISION, { saves: true, replaces: false }],
  ["Brief to context", { saves: false, replaces: true }],
  [TO_MARKDOWN, { saves: true, replaces: false }],
  ["Brief to markdown and context", { saves: true, replaces: true }],
  [CONTINUE, undefined],
  ["Exit", { saves: false, replaces: false }],
]);

const HOW_TO_LEAVE = "Leave with /brain:storm finish, or /brain:storm cancel.";
const said = (text: string): Outcome => ({ text, data: {} });
const STILL_ON = said(`Still brainstorming. ${HOW_TO_LEAVE}`);

export interface Room {
  session: Session;
  mode: StormMode;
  ctx: ExtensionCommandContext;
}

/** `/brain:storm [topic | finish | cancel]` */
export async function stormCommand(room: Room, line: string): Promise<void> {
  const { session, mode, ctx } = room;
  // Wait for the turn to end: a brainstorm that began between a tool call and its result would later cut off the result.
  if (!ctx.isIdle()) show(session, ctx, "Waiting for the agent to finish its answer.");
  await ctx.waitForIdle();
  const typed = new Map([
    ["finish", FINISH],
    ["cancel", CANCEL],
  ]).get(line.trim().toLowerCase());
  const storm = lastMark(ctx);
  if (!storm?.isOn) return runOperation(session, ctx, () => start(room, typed, line));

  const choice = typed ?? (await ctx.ui.select(`Brainstorm${storm.topic && `: ${storm.topic}`}`, [CONTINUE, FINISH, CANCEL]));
  if (choice === FINISH) return finish(room, storm);
  if (choice === CANCEL) mode.end(ctx, storm);
  show(session, ctx, choice === CANCEL ? "Brainstorm cancelled. The earlier tools are back." : STILL_ON.text);
}

function start({ mode, ctx }: Room, ending: string | undefined, line: string): Outcome {
  if (ending) throw new BrainError("No brainstorm is running. Start one with /brain:storm [topic].");
  const topic = clip(oneLine(line), 500);
  mode.start(ctx, topic);
  return said(
    `Brainstorming${topic && `: ${topic}`}\nSay what is on your mind. The agent can read, and change nothing.\n${HOW_TO_LEAVE}`,
  );
}

/** What the two sides said. Tool results stay out: they hold whole files and the person's memory, and a brief may go to the team. */
function remarksIn(entries: readonly SessionEntry[]): Remark[] {
  const remarks = entries.flatMap((entry): Remark[] => {
    if (entry.type !== "message") return [];
    const { message } = entry;
    if (message.role === "assistant") return [{ speaker: "Agent", text: messageText(message.content) }];
    const isAnswer = message.role === "toolResult" && message.toolName === "ask_user_question";
    return message.role === "user" || isAnswer ? [{ speaker: "Person", text: messageText(message.content) }] : [];
  });
  return remarks.filter(({ text }) => text.trim() !== "");
}

async function finish(room: Room, storm: PlacedMark): Promise<void> {
  const { session, mode, ctx } = room;
  const remarks = remarksIn(storm.since);
  if (remarks.length === 0) {
    mode.end(ctx, storm);
    return show(session, ctx, "Nothing was said, so there is no brief. The earlier tools are back.");
  }
  const topic = topicOf(storm.topic, remarks);
  let draft: string | undefined;
  // Drafting is an operation of its own, so that its progress line and its Esc are gone when the dialogs open.
  await runOperation(session, ctx, async (context) => {
    const model = openModel(session, ctx);
    const { brief, warnings } = await draftBrief(context, model, topic, remarks).finally(model.close);
    draft = brief;
    return said(joinLines(warnings));
  });
  const brief = draft;
  if (brief !== undefined) await runOperation(session, ctx, (context) => review(room, context, storm, brief));
}

/** With nobody to ask, the brief is saved as it is: that loses nothing. */
async function review(room: Room, context: Context, storm: PlacedMark, draft: string): Promise<Outcome> {
  const { person } = context;
  const brief = person ? await person.edit("Edit the brief", draft) : draft;
  if (!brief?.trim()) return STILL_ON;
  const unusedEdits = brief.trim() !== draft.trim() && `Your edited brief, in case you want it later:\n\n${brief.trim()}`;
  const topic = storm.topic || topicInHeading(brief) || topicInHeading(draft);
  const mayDecide = isDecisionBrief(brief) && room.session.home(room.ctx);
  const choices = [...ENDINGS.keys()].filter((choice) => mayDecide || choice !== TO_DECISION);
  for (;;) {
    const choice = person ? await person.choose("What becomes of the brief?", choices) : TO_MARKDOWN;
    const ending = ENDINGS.get(choice ?? CONTINUE);
    if (!ending) return said(joinLines(STILL_ON.text, unusedEdits));
    let saved: Outcome<{ file: string }> | undefined;
    try {
      if (ending.saves) saved = await (choice === TO_DECISION ? saveAsDecision : saveBrief)(context, { topic, brief });
    } catch (error) {
      if (!person) throw error;
      // The edited brief exists nowhere else yet, so the person chooses again.
      show(room.session, room.ctx, `The brief was not saved: ${messageOf(error)}`, "error");
      continue;
    }
    if (ending.replaces) return said(joinLines(await replaceWithBrief(room, storm, brief, saved?.data.file), saved?.text));
    room.mode.end(room.ctx, storm);
    return said(joinLines("Brainstorm over. The earlier tools are back.", saved?.text ?? unusedEdits));
  }
}

/**
 * Branches the session at the brainstorm's start. pi then leaves the brainstorm out of every later request and
 * compaction by itself, even where this package is not loaded, and keeps it in the session's tree.
 */
async function replaceWithBrief({ session, mode, ctx }: Room, storm: PlacedMark, brief: string, file?: string): Promise<string> {
  await ctx.waitForIdle();
  const { cancelled } = await ctx.navigateTree(storm.entryId);
  mode.end(ctx, storm);
  const content = `A brainstorm ended with this brief${file ? `, saved as ${file}` : ""}.\n\n${brief}`;
  session.pi.sendMessage({ customType: "brain-brief", content, display: true });
  return cancelled
    ? "Brainstorm over. The brief is in the context, but another extension kept the brainstorm there too."
    : "Brainstorm over. The brief takes its place in the context, and /tree still has all of it.";
}
