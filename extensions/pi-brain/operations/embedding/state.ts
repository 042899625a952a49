import { join } from "node:path";
import { isUnwritable, messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { count } from "../../core/text.ts";
import { exists } from "../../store/disk/files.ts";
import { sqliteCode } from "../../store/disk/sqlite.ts";
import { writeWhole } from "../../store/disk/write.ts";
import { hasModel, MODEL, PLATFORM, RUNTIME, userCache } from "../../store/embedding/model.ts";
import type { Home } from "../../store/home/home.ts";

export const DOWNLOAD_SIZE = `${MODEL.megabytes + RUNTIME.megabytes} MB`;

export const NO_RUNTIME = RUNTIME.platforms.includes(PLATFORM) ? undefined : `${RUNTIME.name} has no build for ${PLATFORM}`;

export interface SearchState {
  text: string;
  data: { meaning: "on" | "off" | "damaged"; cause?: string; embedded?: number; total?: number };
}

/** Whether search goes by meaning here and, if not, why. */
export async function searchState(home: Home): Promise<SearchState> {
  const byWords = (meaning: "off" | "damaged", cause: string, next: string): SearchState => ({
    text: `Search: by words only, because ${cause}.${NO_RUNTIME ? "" : ` ${next}`}`,
    data: { meaning, cause },
  });
  if (!hasModel()) return byWords("off", NO_RUNTIME ?? "the model is not downloaded", "`pi-brain embed` adds search by meaning.");
  try {
    await (await late(() => import("../../store/embedding/encoder.ts"))).checkEncoder();
  } catch (error) {
    return byWords("damaged", messageOf(error), "`pi-brain embed` fetches it again.");
  }
  try {
    const { embedded, total } = await (await late(() => import("../../store/embedding/backlog.ts"))).readProgress(home);
    const rest = embedded < total ? " The rest are found by their words, and follow after the next question." : "";
    return {
      text: `Search: by words and meaning, with ${embedded.toLocaleString("en-US")} of ${count(total, "file")} embedded.${rest}`,
      data: { meaning: "on", embedded, total },
    };
  } catch (error) {
    if (!isUnwritable(error) && !sqliteCode(error)) throw error;
    return byWords("off", `the vectors cannot be stored (${messageOf(error)})`, "Make .brain/cache writable.");
  }
}

/** A line that offers search by meaning, the first time that this user could be offered it. */
export function offerEmbedding(command: "pi-brain embed" | "/brain:embed"): string | undefined {
  const mark = join(userCache(), "embed-offered");
  if (NO_RUNTIME || hasModel() || exists(mark)) return undefined;
  try {
    writeWhole(mark, "");
  } catch (error) {
    // An offer that cannot be remembered would come every time.
    if (isUnwritable(error)) return undefined;
    throw error;
  }
  return `To search by meaning too, run ${command} (${DOWNLOAD_SIZE}, then offline).`;
}
