import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerAutonomy } from "./pi/autonomy/register.ts";
import { registerGates } from "./pi/gates/register.ts";
import { registerLifecycle } from "./pi/home/lifecycle.ts";
import { registerHarvests } from "./pi/inbox/register.ts";
import { registerModels } from "./pi/models/register.ts";
import { registerRepositories } from "./pi/repositories/register.ts";
import { registerCommands } from "./pi/session/commands.ts";
import { checkHost } from "./pi/session/host.ts";
import { Session } from "./pi/session/session.ts";
import { registerTools } from "./pi/session/tools.ts";
import { registerThinking } from "./pi/thinking/register.ts";
import { registerView } from "./pi/workspace/register.ts";

export default function piBrain(pi: ExtensionAPI): void {
  if (!checkHost(pi)) return;
  const session = new Session(pi);
  registerTools(session);
  registerCommands(session);
  // Before the lifecycle, which closes the catalog at shutdown.
  registerHarvests(session);
  registerLifecycle(session);
  registerRepositories(session);
  registerThinking(session);
  registerModels(session);
  registerAutonomy(session);
  registerView(session);
  registerGates(session);
}
