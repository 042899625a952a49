import type { Scanner } from "../../../core/search/terms.ts";

const SPACE = 0x20;
const MAX_BYTES_PER_UNIT = 3;

let buffer = Buffer.allocUnsafe(1 << 16);
let end = 0;
let terms = 0;

/**
 * A text's terms as FTS5 takes them, in UTF-8 with spaces between them. The bytes hold until the next call.
 * An array of terms, joined and then encoded, would make a first index a fifth slower.
 */
export function packTerms(scanner: Scanner, text: string): { bytes: Uint8Array; terms: number } {
  [end, terms] = [0, 0];
  scanner.scan(text, append);
  return { bytes: buffer.subarray(0, end), terms };
}

function append(term: string): void {
  if (end + term.length * MAX_BYTES_PER_UNIT >= buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2);
  const bytes = buffer;
  let at = end;
  let index = 0;
  for (; index < term.length && term.charCodeAt(index) < 128; index++) bytes[at++] = term.charCodeAt(index);
  if (index < term.length) at += bytes.write(term.slice(index), at);
  bytes[at] = SPACE;
  end = at + 1;
  terms++;
}
