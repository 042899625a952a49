import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { joinLines } from "../../core/text.ts";
import { isAutonomous, switchAutonomy } from "../../store/autonomy/switch.ts";
import { readBytes } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { recordTrust } from "../../store/tasks/trust.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";

const WHAT_IT_DOES = `In this checkout, the agent then captures and suggests without being asked, and ingests share one inbox item.
When pi goes idle after the home has changed, one refinement run spends tokens in the background.
Its commitments and records go to ai-suggestions/, and it can approve nothing.`;

const MODES: Readonly<Record<string, boolean | undefined>> = { on: true, off: false, status: undefined };

function describe(home: Home): Outcome<{ enabled: boolean }> {
  const enabled = isAutonomous(home);
  const committed = /"enabled"\s*:\s*true/.test(readBytes(`${home.root}/wiki/_state/autonomy.json`)?.toString() ?? "");
  const text = joinLines(
    `Autonomy is ${enabled ? "on" : "off"}.`,
    !enabled && committed && "wiki/_state/autonomy.json does not count: each person turns it on for their own checkout.",
  );
  return { text, data: { enabled } };
}

async function isAgreed(context: Context): Promise<boolean> {
  const { actor, person, isTyped } = context;
  if (actor !== "person") {
    if (!person)
      throw new BrainError("Only the person can turn autonomy on, and there is nobody to ask here. Ask them to run /brain:auto.");
    return person.confirm("The agent asks to turn autonomy on", WHAT_IT_DOES);
  }
  // A command typed at pi is the person's yes, also in print mode.
  if (!isTyped) requirePerson(context, "Turning autonomy on");
  return true;
}

/** Reads autonomy, or sets it. Anyone may turn it off. */
export async function autonomy(context: Context, { enabled }: { enabled?: boolean | undefined }): Promise<Outcome> {
  const home = requireHome(context);
  if (enabled === undefined || enabled === isAutonomous(home)) return describe(home);
  if (context.actor === "background") throw new BrainError("Background work cannot change autonomy. Go on with the task.");
  if (enabled && !(await isAgreed(context))) return declined();
  await applyChanges(home, [
    switchAutonomy(home, enabled),
    recordTrust(home),
    logLine(context.now(), `autonomy: turned ${enabled ? "on" : "off"} in one checkout`),
  ]);
  return { text: enabled ? `Autonomy is on.\n${WHAT_IT_DOES}` : "Autonomy is off.", data: { enabled } };
}

/** The command, which toggles when it is given no mode. */
export function toggleAutonomy(context: Context, { mode }: { mode?: string }): Promise<Outcome> {
  return autonomy(context, { enabled: mode === undefined ? !isAutonomous(requireHome(context)) : MODES[mode] });
}
