import { statSync } from "node:fs";
import { digestOf } from "../../core/digest.ts";
import type { Home } from "./home.ts";

/**
 * A mark that holds only in this checkout. A clone can carry force-added files in `.brain/local/`,
 * so a consent kept there counts only with a mark that nobody elsewhere can work out.
 */
export function checkoutMark({ root }: Home, subject: string): string {
  return digestOf(`${subject}\n${root}\n${statSync(root, { bigint: true }).ino}`).slice(0, 24);
}
