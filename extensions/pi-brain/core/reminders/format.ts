import { readable } from "../search/prose.ts";
import { clipBytes, joinLines } from "../text.ts";

const MAX_BYTES = 700;
const HEADING = "The team has settled this. If the request goes against it, say so and ask first:";
const MAX_NAME_BYTES = 90;
/** With less room than this for what each page says, it is better to remind of fewer. */
const MIN_TEXT_BYTES = 60;

export interface Reminder {
  title: string;
  /** As the model can open it. */
  path: string;
  /** What the page decides. */
  gist: string;
  /** What the prompt asks for that was turned down, which may be the page itself, and why. */
  rejection?: { option: string; reason: string };
}

const bytesOf = (text: string): number => Buffer.byteLength(text);

/** `room` is for the gist and the reason, which share it. */
function formatLine({ title, path, gist, rejection }: Reminder, room: number): string {
  const said = readable(gist);
  const reason = clipBytes(rejection?.reason ?? "", Math.max(room / 2, room - bytesOf(said)) | 0);
  const name = (text: string): string => clipBytes(text, MAX_NAME_BYTES);
  const turnedDown = rejection && `Rejected: ${name(rejection.option)}${rejection.reason && `: ${reason}`}`;
  const decided = rejection?.option === title ? [] : [`${name(title)}:`, clipBytes(said, room - bytesOf(reason))];
  return `- ${[...decided, turnedDown].filter(Boolean).join(" ")} (${path})`;
}

/** As many of the reminders as fit the limit, the first ones first, with how many those are. */
export function formatReminders(reminders: readonly Reminder[]): { text: string; amount: number } {
  for (let amount = reminders.length; amount > 0; amount--) {
    const shown = reminders.slice(0, amount);
    const within = (room: number): string =>
      joinLines(
        HEADING,
        shown.map((reminder) => formatLine(reminder, room)),
      );
    // Each line also gains the space before its gist.
    const room = Math.floor((MAX_BYTES - bytesOf(within(0))) / amount) - 1;
    if (room >= (amount > 1 ? MIN_TEXT_BYTES : 0)) return { text: within(room), amount };
  }
  return { text: "", amount: 0 };
}
