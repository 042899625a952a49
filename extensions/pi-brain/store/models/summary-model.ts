import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readText, resolvePath } from "../disk/files.ts";
import { writeWhole } from "../disk/write.ts";

/** The choice is the user's and not a team's, so it lies beside pi's own settings. */
function settingFile(env: NodeJS.ProcessEnv): string {
  return join(resolvePath(homedir(), env.PI_CODING_AGENT_DIR || "~/.pi/agent"), "brain-summary-model");
}

/** The `provider/id` of the user's model for briefs and summaries, if they chose one. */
export function readSummaryModel(env: NodeJS.ProcessEnv): string | undefined {
  return readText(settingFile(env))?.trim() || undefined;
}

export async function writeSummaryModel(env: NodeJS.ProcessEnv, name: string | undefined): Promise<void> {
  if (name === undefined) return rmSync(settingFile(env), { force: true });
  writeWhole(settingFile(env), `${name}\n`);
}
