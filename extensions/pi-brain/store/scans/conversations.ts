import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readBytes, realPath, resolvePath } from "../disk/files.ts";
import { walk } from "../disk/walk.ts";

export interface SavedConversation {
  file: string;
  size: number;
  /** Changes whenever the file does. */
  stamp: string;
}

/** Where pi saves conversations, going by its environment, its settings and those of the project. */
export function conversationFolders(cwd: string, env: NodeJS.ProcessEnv): string[] {
  const agent = resolvePath(homedir(), env.PI_CODING_AGENT_DIR || "~/.pi/agent");
  const named = [agent, join(cwd, ".pi")].map((folder) => {
    const settings: { sessionDir?: string } = JSON.parse(readBytes(join(folder, "settings.json"))?.toString().trim() || "{}");
    return settings.sessionDir;
  });
  const chosen = env.PI_CODING_AGENT_SESSION_DIR ? [env.PI_CODING_AGENT_SESSION_DIR] : named;
  return [join(agent, "sessions"), ...chosen.flatMap((folder) => (folder ? resolvePath(cwd, folder) : []))];
}

/** The session files in and under some folders, the last changed first. */
export function listConversations(folders: readonly string[]): SavedConversation[] {
  const files = folders
    .map(realPath)
    .flatMap((folder) => walk(folder).map((path) => join(folder, path)))
    .filter((file) => file.endsWith(".jsonl"));
  return [...new Set(files)]
    .map((file) => ({ file, stats: lstatSync(file) }))
    .filter(({ stats }) => stats.isFile())
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ file, stats }) => ({ file, size: stats.size, stamp: `${stats.size}@${Math.round(stats.mtimeMs)}` }));
}
