import { spawnSync } from "node:child_process";
import { CLI, constraint, makeRepository } from "../../support/home.ts";
import { byTurns, corpusHome, ms, row, times } from "../kit.ts";

export default async function agents({ data }) {
  const home = await corpusHome(data);
  const files = Array.from({ length: 2000 }, (_, index) => [
    `src/area-${index % 50}/file-${index}.ts`,
    `export const a = ${index};\n`,
  ]);
  const repository = makeRepository(Object.fromEntries(files));
  for (let area = 0; area < 50; area++) {
    const rule = constraint(`Rule ${area}`, { globs: [`src/area-${area}/**`], forbid: [`legacy${area}\\(`] });
    home.write({ [`wiki/shop/constraints/rule-${area}.md`]: rule });
  }
  repository.cli("link", "shop", "--home", home.root);
  repository.commit().cli("sync");

  const hook = (hook_event_name, tool_name, tool_input) => () => {
    const input = JSON.stringify({ session_id: "bench", cwd: repository.root, hook_event_name, tool_name, tool_input });
    spawnSync(process.execPath, [CLI, "agents", "hook", "claude", "-"], { cwd: repository.root, input });
  };
  const write = { file_path: files[0][0], content: "export const a = 1;\n" };
  const runs = {
    ask: () => repository.cli("ask", "How do I encrypt a volume?"),
    "after a read": hook("PostToolUse", "Read", { file_path: files[1][0] }),
    "before a write": hook("PreToolUse", "Write", write),
    "after a write": hook("PostToolUse", "Write", write),
    "before a command": hook("PreToolUse", "Bash", { command: "true" }),
    "after a command": hook("PostToolUse", "Bash", { command: "true" }),
  };
  const taken = await byTurns(Object.values(runs));
  const [[, ask], ...hooks] = Object.keys(runs).map((name, index) => [name, taken[index]]);
  for (const [name, cost] of hooks)
    row(`A hook ${name}`, `${ms(cost)}; \`pi-brain ask\` ${ms(ask)}: ${times(cost / ask)}`, "at most 1×", cost <= ask);
}
