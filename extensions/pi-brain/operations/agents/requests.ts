import { addItemOnce } from "../../core/inbox/items.ts";
import { redact } from "../../core/secrets/redact.ts";
import { clip, joinLines } from "../../core/text.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";
import { newItem } from "../inbox/items.ts";
import type { Question } from "./conversation.ts";

const MAX_LENGTH = 2000;

/** Leaves a question in the inbox, and gives the reason for denying its call. */
export async function leaveInInbox(context: Context, home: Home, asker: string, { title, reasons }: Question): Promise<string> {
  const { scope = "org", project } = await findRepositories(home, context.cwd, context.env);
  const asked = `${asker} asked: ${title}\n${reasons}`.replaceAll(`${project ?? home.root}/`, "");
  await applyChanges(home, [addItemOnce(newItem(context, "request", scope, clip((await redact(asked)).text, MAX_LENGTH)))]);
  return joinLines(
    reasons,
    "The person cannot be asked from here, so the request is in the brain's inbox. Tell them, and leave it to them.",
  );
}
