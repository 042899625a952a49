import { flag, parseConfig } from "../home/config.ts";
import { withLineEndsOf } from "../text.ts";
import { setYamlKeys } from "../yaml/write.ts";

/** As in the template. Under this comment, `false` is the team's own choice. */
const COMMENT = "# Remind the agent of the decisions that bear on a prompt.\n";

/** A config with reminders turned on, if it has them off only because that used to be written into every new home. */
export function withReminders(config: string): string {
  if (config.includes(COMMENT.trim()) || flag(parseConfig(config, ""), "inject_context", true)) return config;
  const explained = config.replace(
    /^(?:# Add the approved records.*\r?\n)?(?=inject_context:)/m,
    withLineEndsOf(config, COMMENT),
  );
  return setYamlKeys(explained, { inject_context: true });
}
