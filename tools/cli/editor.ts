import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lets the person change a text in their own editor. `undefined` if the editor fails. */
export function editInEditor(text: string): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), "pi-brain-"));
  const file = join(folder, "page.md");
  try {
    writeFileSync(file, text);
    // The setting is a shell command, such as `code --wait`.
    const { status } = spawnSync(`${process.env.VISUAL || process.env.EDITOR || "vi"} "${file}"`, {
      shell: true,
      stdio: "inherit",
    });
    return status === 0 ? readFileSync(file, "utf8") : undefined;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
