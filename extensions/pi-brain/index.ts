import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerCommands } from "./pi/commands.ts";
import { registerLifecycle } from "./pi/lifecycle.ts";
import { registerRepositories } from "./pi/repositories/register.ts";
import { Session } from "./pi/session.ts";
import { registerThinking } from "./pi/thinking/register.ts";
import { registerTools } from "./pi/tools.ts";
import { registerGates } from "./pi/trust/register.ts";
import { registerWork } from "./pi/work/register.ts";
import { registerView } from "./pi/workspace/register.ts";

export default function piBrain(pi: ExtensionAPI): void {
  const session = new Session(pi);
  registerTools(session);
  registerCommands(session);
  registerLifecycle(session);
  registerRepositories(session);
  registerThinking(session);
  registerWork(session);
  registerView(session);
  registerGates(session);
}
