import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withTemporaryFolder } from "../../extensions/pi-brain/store/disk/temporary.ts";

/** Lets the person change a text in their own editor. `undefined` if the editor fails. */
export function editInEditor(text: string): Promise<string | undefined> {
  return withTemporaryFolder("edit", async (folder) => {
    const file = join(folder, "page.md");
    writeFileSync(file, text);
    // The setting is a shell command, such as `code --wait`.
    const command = `${process.env.VISUAL || process.env.EDITOR || "vi"} "${file}"`;
    return spawnSync(command, { shell: true, stdio: "inherit" }).status === 0 ? readFileSync(file, "utf8") : undefined;
  });
}
