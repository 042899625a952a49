import { CONFIG } from "../../core/pages/paths.ts";
import { trustOf } from "../../core/tasks/task.ts";
import { joinLines } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { committedConfigs } from "../../store/models/limits.ts";
import { loosened, recordTrust } from "../../store/tasks/trust.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";

/** Asks the person about each `autonomy_trust` that a commit has loosened. A value that no commit has yet is their own. */
export async function agreeOnTrust({ person, announce }: Context, home: Home): Promise<void> {
  const [config, all] = [readConfig(home), loosened(home)];
  const committed = all.length > 0 ? await committedConfigs(home) : [];
  const pulled = all.filter((operation) => committed.some((each) => trustOf(each, operation) === trustOf(config, operation)));
  const what = joinLines(
    `A commit to ${CONFIG} lets work run on your account unasked:`,
    pulled.map((operation) => `autonomy_trust.${operation}: ${trustOf(config, operation)}`),
  );
  const isAgreed = pulled.length === 0 || (await person?.confirm("Stop asking before this work runs?", what));
  if (!isAgreed) announce?.(joinLines(what, "It counts as ask until you say yes, in a terminal or in interactive pi."));
  await applyChanges(home, [recordTrust(home, isAgreed ? all : all.filter((operation) => !pulled.includes(operation)))]);
}
