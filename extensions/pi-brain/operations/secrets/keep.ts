import { BrainError } from "../../core/errors.ts";
import { type Place, redactionNotice } from "../../core/secrets/notice.ts";
import { keepAsItIs, type Redaction, redact } from "../../core/secrets/redact.ts";
import { joinLines } from "../../core/text.ts";
import type { Context } from "../context.ts";

/** `redact`, unless a person asked to keep their text. Write what it gives with `verbatim`, or the write redacts it after all. */
export function redactorFor({ actor }: Context, keep: boolean | undefined): typeof redact {
  if (!keep) return redact;
  if (actor === "person") return keepAsItIs;
  throw new BrainError("Only a person can keep text that looks like a secret. Ask them to run it with --keep-secrets.");
}

export function redactUnlessKept(
  context: Context,
  text: string,
  { keep, known }: { keep: boolean | undefined; known?: readonly string[] },
): Promise<Redaction> {
  return redactorFor(context, keep)(text, known);
}

/** Where a command that takes `--keep-secrets` redacted. */
export function redactionReport(context: Context, secrets: number, places: readonly Place[]): string {
  return joinLines(redactionNotice(secrets, places), keepHint(context, secrets));
}

/** Tells a person how to overrule a redaction. An agent cannot, so it is not told. */
export function keepHint({ actor }: Context, secrets: number): string {
  return secrets > 0 && actor === "person" ? "If that is no secret, run it again with --keep-secrets." : "";
}
