import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { AGENT_MARKS } from "../../extensions/pi-brain/core/actor.ts";

/** The environment as it was before the sandbox. */
export const OUTSIDE = { ...process.env };

/** Hides the real home folder, git identity and keys from this process and all that it starts. Returns the clean-up. */
export function enterSandbox() {
  const sandbox = realpathSync(mkdtempSync(join(tmpdir(), "pi-brain-test-")));
  for (const name of Object.keys(process.env)) {
    if (
      /^(?:PI_|GIT_|GITHUB_|BRAIN_|XDG_|AWS_|CLAUDECODE$|VISUAL$|EDITOR$)|_(?:API_KEY|TOKEN)$/.test(name) ||
      AGENT_MARKS.includes(name)
    )
      delete process.env[name];
  }
  Object.assign(process.env, {
    TEST_SANDBOX: sandbox,
    HOME: sandbox,
    USERPROFILE: sandbox,
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
    PI_OFFLINE: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test Author",
    GIT_AUTHOR_EMAIL: "author@example.com",
    GIT_COMMITTER_NAME: "Test Author",
    GIT_COMMITTER_EMAIL: "author@example.com",
  });

  return () => rmSync(sandbox, { recursive: true, force: true, maxRetries: 5 });
}
