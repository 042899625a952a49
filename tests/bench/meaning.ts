import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { embed } from "../../extensions/pi-brain/operations/embedding/embed.ts";
import { useRealModel } from "../support/embedding.ts";

/** Runs `work` with the real model, after embedding the home. With a `kept` folder, the vectors come from there and go back. */
export async function withMeaning(home, kept, work) {
  const cause = await useRealModel();
  if (cause) throw new Error(cause);
  try {
    if (kept && existsSync(kept)) cpSync(kept, home.path(".brain/cache"), { recursive: true });
    await embed(home.context());
    for (const name of kept ? readdirSync(home.path(".brain/cache")).filter((found) => found.startsWith("vectors")) : [])
      cpSync(home.path(`.brain/cache/${name}`), join(kept, name), { recursive: true });
    return await work();
  } finally {
    delete process.env.XDG_CACHE_HOME;
  }
}
