import { BrainError } from "../../core/errors.ts";
import { type Redaction, redact } from "../../core/secrets/redact.ts";

const MAX_LENGTH = 100_000;

/** Text fit to keep. Secrets go first, since one that an id cuts short or a quote breaks up is no longer recognised. */
export function keepable(text: string, redactor = redact): Promise<Redaction> {
  if (text.length > MAX_LENGTH && (text.length > 2 * MAX_LENGTH || [...text].length > MAX_LENGTH)) {
    throw new BrainError(
      "The note is over the limit of 100,000 characters. Save it as a file and ingest that: /brain:in, or brain_ingest.",
    );
  }
  return redactor(text.toWellFormed());
}

export function required<Value>(value: Value | undefined, name: string, action: string): Value {
  if (value === undefined) throw new BrainError(`Missing the ${name}, which ${action} needs.`);
  return value;
}
