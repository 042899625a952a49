/** The SHA-256 of some content, in hex. */
export function digestOf(content: string | Uint8Array): string {
  // Asked for here, since a question needs no digest and the module takes milliseconds to load.
  return process.getBuiltinModule("node:crypto").hash("sha256", content, "hex");
}
