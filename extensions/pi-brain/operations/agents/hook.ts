import { callOf, HOSTS, type Host, type HostName, type Moment } from "../../core/agents/hosts.ts";
import { digestOf } from "../../core/digest.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { type Fields, isFields, textOf } from "../../core/yaml/values.ts";
import { dropOldConversations, withConversation } from "../../store/agents/conversations.ts";
import type { Home } from "../../store/home/home.ts";
import { type Context, type Outcome, optionalHome, requireHome } from "../context.ts";
import { forModel } from "../pages/readable-paths.ts";
import { Conversation } from "./conversation.ts";

/** One run of a hook. */
interface Run {
  context: Context;
  home: Home;
  host: Host;
  event: Fields;
  conversation: Conversation;
}

/** Answers one event of another coding agent. The answer is the JSON that the host reads, or nothing. */
export async function answerHook(given: Context, input: { host: HostName; event: string }): Promise<Outcome> {
  const host: Host = HOSTS[input.host];
  const event = parseEvent(input.event);
  if (!event) throw new BrainError(`${host.title} runs this, and gives it an event as JSON on standard input.`);
  const moment = MOMENTS.find((name) => host.events[name] === event.hook_event_name);
  const context: Context = { ...given, cwd: textOf(event, "cwd") || given.cwd, actor: "agent", person: undefined };
  const answer =
    moment &&
    (await answerIn(context, given, host, event, moment).catch((error) => {
      if (moment === "before") return host.deny(`pi-brain could not check this call, so it is denied. ${messageOf(error)}`);
      const warning = `pi-brain could not do its part: ${messageOf(error)}`;
      return telling(event, warning, warning);
    }));
  return { text: answer ? JSON.stringify(answer) : "", data: answer ?? {} };
}

function parseEvent(json: string): Fields | undefined {
  try {
    return [JSON.parse(json)].find(isFields);
  } catch {
    return undefined;
  }
}

const MOMENTS: readonly Moment[] = ["start", "prompt", "before", "after", "failed"];

async function answerIn(
  context: Context,
  given: Context,
  host: Host,
  event: Fields,
  moment: Moment,
): Promise<object | undefined> {
  // The agent may have left the project with a `cd`.
  const home = optionalHome(context) ?? requireHome({ ...given, cwd: given.env.CLAUDE_PROJECT_DIR || given.cwd });
  // A subagent shares its parent's session, but has seen none of its context.
  const id = `${host.title} ${textOf(event, "session_id")} ${textOf(event, "agent_id")}`;
  return withConversation(home, id, async (saved, save) => {
    const startsAnew = moment === "start" && event.source !== "resume";
    const conversation = new Conversation(context, home, startsAnew ? undefined : saved);
    const answer = await ANSWERS[moment]({ context, home, host, event, conversation });
    save(conversation.save());
    return answer;
  });
}

const ANSWERS: Readonly<Record<Moment, (run: Run) => Promise<object | undefined>>> = {
  async start({ context, home, event }) {
    dropOldConversations(home, context.now());
    const { systemPrompt } = await late(() => import("../status/prompt.ts"));
    return telling(event, await systemPrompt(context, home, true));
  },

  async prompt(run) {
    const { context, home, event, conversation } = run;
    conversation.gates.startTurn();
    // Gemini puts the briefing before the first prompt.
    const prompt = textOf(event, "prompt").replace(/<hook_context>.*?<\/hook_context>/gs, "");
    const { remind } = await late(() => import("../reminders/remind.ts"));
    const reminded = await remind(context, home, conversation.gates.seen, prompt);
    return reminded && telling(event, reminded.text, reminded.note);
  },

  async before(run) {
    const { context, home, host, event, conversation } = run;
    const objection = await conversation.before(idOf(event), callIn(run));
    if (!objection) return undefined;
    if ("denied" in objection) return host.deny(readable(run, objection.denied));
    const { question } = objection;
    const asking = question.isPlain && host.ask?.(question.reasons, event, context.env);
    if (asking) return asking;
    const { leaveInInbox } = await late(() => import("./requests.ts"));
    conversation.withdraw(idOf(event));
    return host.deny(readable(run, await leaveInInbox(context, home, host.title, question)));
  },

  after: (run) => report(run, false),
  failed: (run) => report(run, true),
};

async function report(run: Run, failed: boolean): Promise<object | undefined> {
  const { event, conversation } = run;
  const call = callIn(run);
  // The output of `cat` does not name the page, but the command does.
  if (call.type === "brain" || call.type === "command")
    await conversation.noteShown(JSON.stringify([event.tool_input, event.tool_response]));
  const { note, warning } = await conversation.after(idOf(event), call, failed);
  return telling(event, note && `[brain] ${readable(run, note)}`, warning);
}

const callIn = ({ host, event }: Run) =>
  callOf(host, textOf(event, "tool_name"), isFields(event.tool_input) ? event.tool_input : {});

/** Gemini gives a call no id, but repeats its input. */
const idOf = (event: Fields): string =>
  textOf(event, "tool_use_id") || digestOf(JSON.stringify([event.tool_name, event.tool_input]));

const readable = ({ context, home }: Run, text: string): string => forModel(context, text, home);

/** Adds text to the model's context, and shows the person a notice. Every host takes this shape. */
function telling(event: Fields, additionalContext: string, notice?: string): object | undefined {
  if (!additionalContext) return undefined;
  return { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext }, systemMessage: notice };
}
