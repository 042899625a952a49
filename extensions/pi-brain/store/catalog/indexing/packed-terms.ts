import type { Scanner } from "../../../core/search/terms.ts";

const SPACE = 0x20;
const SLOT_BITS = 18;
const SLOTS = 1 << SLOT_BITS;
const MAX_REMEMBERED_BYTES = 80;
const MAX_RECORDS_BYTES = 8 << 20;
/** A record is a word's length, the number of its terms and their length, then the word, then the terms. */
const HEADER_BYTES = 3;

const tableOf = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
/** Any byte past ASCII may be part of a letter. The scanner knows which are. */
const IN_WORD = tableOf(/[a-z\d\x80-\xff]/i);
const IS_ASCII_WORD = tableOf(/[a-z\d]/i);
const IS_SIGN = tableOf(/[+#\\]/);

const withRoom = (buffer: Buffer, size: number): Buffer => (size <= buffer.length ? buffer : Buffer.concat([buffer], 2 * size));

/**
 * Turns a text into its terms as FTS5 takes them: UTF-8, with spaces between them. The scanner decides what a word's terms are, once.
 * After that they are copied as bytes, which is three times faster than scanning, and a first index is mostly this.
 */
export class TermPacker {
  readonly #scanner: Scanner;
  /** By a word's hash, where its record starts. A word that meets another in its slot takes the slot. */
  readonly #slots = new Int32Array(SLOTS);
  #records: Buffer = Buffer.alloc(1 << 16);
  #recordsEnd = HEADER_BYTES;
  #packed: Buffer = Buffer.allocUnsafe(1 << 16);
  readonly #encoded = Buffer.allocUnsafe(1 << 18);

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
  }

  /** The bytes hold until the next call. */
  pack(source: string): { bytes: Buffer; terms: number } {
    const text = this.#encode(source);
    const slots = this.#slots;
    let records = this.#records;
    let packed = this.#packed;
    let length = 0;
    let terms = 0;
    for (let end = 0; end < text.length; end++) {
      const start = end;
      let hash = 0;
      let byte = text[end] as number;
      for (; IN_WORD[byte]; byte = text[++end] as number) hash = (Math.imul(hash, 131) + byte) | 0;
      if (end === start) continue;
      // A lone letter before a sign may be C++ or C#, so the scanner gets all up to the next space.
      if (IS_SIGN[byte] && (end - start === 1 || !IS_ASCII_WORD[text[end - 2] as number]))
        for (; byte > SPACE; byte = text[++end] as number) hash = (Math.imul(hash, 131) + byte) | 0;

      const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
      const record = slots[slot] as number;
      let from = record + HEADER_BYTES;
      let at = start;
      if (records[record] === end - start) for (; at < end && records[from] === text[at]; at++) from++;
      if (at === end) {
        const to = from + (records[record + 2] as number);
        if (length + to - from > packed.length) packed = withRoom(packed, length + to - from);
        while (from < to) packed[length++] = records[from++] as number;
        terms += records[record + 1] as number;
      } else if (end - start > MAX_REMEMBERED_BYTES) {
        const run = this.#packRun(text.toString("utf8", start, end));
        packed = withRoom(packed, length + run.bytes.length);
        length += run.bytes.copy(packed, length);
        terms += run.terms;
      } else {
        const found = this.#scanner.terms(text.toString("utf8", start, end));
        const spaced = found.map((term) => `${term} `).join("");
        packed = withRoom(packed, length + 3 * spaced.length);
        const size = packed.write(spaced, length);
        if (size < 256)
          records = this.#remember(slot, text.subarray(start, end), packed.subarray(length, length + size), found.length);
        length += size;
        terms += found.length;
      }
    }
    this.#packed = packed;
    return { bytes: packed.subarray(0, length), terms };
  }

  /** As UTF-8 with a space at its end. All but the longest texts share one buffer. */
  #encode(source: string): Buffer {
    if (3 * source.length >= this.#encoded.length) return Buffer.from(`${source} `);
    const length = this.#encoded.write(source);
    this.#encoded[length] = SPACE;
    return this.#encoded.subarray(0, length + 1);
  }

  /** A run without spaces can be as long as the page, so its terms are never all strings at once. */
  #packRun(run: string): { bytes: Buffer; terms: number } {
    const pieces: Buffer[] = [];
    let [spaced, terms] = ["", 0];
    this.#scanner.scan(run, (term) => {
      spaced += `${term} `;
      if (++terms % 10_000 > 0) return;
      pieces.push(Buffer.from(spaced));
      spaced = "";
    });
    return { bytes: Buffer.concat([...pieces, Buffer.from(spaced)]), terms };
  }

  #remember(slot: number, word: Uint8Array, packed: Uint8Array, terms: number): Buffer {
    if (this.#recordsEnd > MAX_RECORDS_BYTES) {
      this.#slots.fill(0);
      this.#recordsEnd = HEADER_BYTES;
    }
    const record = this.#recordsEnd;
    this.#recordsEnd += HEADER_BYTES + word.length + packed.length;
    this.#records = withRoom(this.#records, this.#recordsEnd);
    this.#records.set([word.length, terms, packed.length], record);
    this.#records.set(word, record + HEADER_BYTES);
    this.#records.set(packed, record + HEADER_BYTES + word.length);
    this.#slots[slot] = record;
    return this.#records;
  }
}
