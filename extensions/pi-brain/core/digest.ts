import { hash } from "node:crypto";

/** The SHA-256 of some content, in hex. */
export function digestOf(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}
