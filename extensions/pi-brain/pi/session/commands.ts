import { late } from "../../core/late.ts";
import { JOBS } from "../../operations/jobs/all.ts";
import { OUTPUT_ENTRY, type Output, renderOutput } from "./output.ts";
import type { Session } from "./session.ts";

/** One `/brain:` command for each verb. A verb of two words, such as `tend resolve`, shares its command with the first. */
export function registerCommands(session: Session): void {
  const { pi } = session;
  const commands = Map.groupBy(
    JOBS.filter(({ verb, only }) => verb && only !== "cli"),
    ({ verb = "" }) => verb.replace(/ .*/, ""),
  );
  for (const [name, jobs] of commands) {
    for (const spelled of name === "status" ? ["brain", "brain:status"] : [`brain:${name}`]) {
      pi.registerCommand(spelled, {
        description: jobs[0]?.summary ?? "",
        getArgumentCompletions: async (typed) =>
          (await late(() => import("./run-command.ts"))).completeCommand(session, jobs, name, typed),
        handler: async (line, ctx) => (await late(() => import("./run-command.ts"))).runCommand(session, ctx, jobs, name, line),
      });
    }
  }
  pi.registerEntryRenderer<Output>(OUTPUT_ENTRY, ({ data }, _options, theme) => data && renderOutput(data, theme));
}
