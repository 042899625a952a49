import type { Scanner } from "../../../core/search/terms.ts";

const SPACE = 0x20;
const SLOT_BITS = 18;
/** A slot is a word's two hashes, where its terms start in the store, and their number and length. */
const SLOT_SIZE = 4;
const MAX_REMEMBERED_BYTES = 80;
const MAX_STORE_BYTES = 4 << 20;
/** Terms are copied eight bytes at a time, so each buffer has that much to spare. */
const STRIDE = 8;

const tableOf = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
/** Any byte past ASCII may be part of a letter. The scanner knows which are. */
const IN_WORD = tableOf(/[a-z\d\x80-\xff]/i);
const IS_ASCII_WORD = tableOf(/[a-z\d]/i);
const IS_SIGN = tableOf(/[+#\\]/);

interface Scanned {
  end: number;
  terms: number;
}

const viewOf = ({ buffer, byteOffset, length }: Buffer): DataView => new DataView(buffer, byteOffset, length);

/**
 * Turns a text into its terms as FTS5 takes them: UTF-8, with spaces between them. The scanner decides what a word's terms are, once.
 * After that they are copied as bytes, which is several times faster than scanning, and a first index is mostly this.
 */
export class TermPacker {
  readonly #scanner: Scanner;
  /** A word is known by 64 bits of hash. One that meets another in its slot takes the slot. */
  readonly #slots = new Int32Array(SLOT_SIZE << SLOT_BITS);
  readonly #store = Buffer.allocUnsafe(MAX_STORE_BYTES);
  #storeEnd = 0;
  readonly #encoded = Buffer.allocUnsafe(1 << 18);
  #packed = Buffer.allocUnsafe(1 << 16);

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
  }

  /** The bytes hold until the next call. */
  pack(source: string): { bytes: Buffer; terms: number } {
    const text = this.#encode(source);
    const [slots, store] = [this.#slots, viewOf(this.#store)];
    let packed = viewOf(this.#packed);
    let room = this.#packed.length - STRIDE;
    let [length, terms] = [0, 0];
    for (let end = 0; end < text.length; end++) {
      let byte = text[end] as number;
      if (!IN_WORD[byte]) continue;
      const start = end;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      for (; IN_WORD[byte]; byte = text[++end] as number) {
        first = Math.imul(first ^ byte, 0x01000193);
        second = (Math.imul(second, 0x2c1b3c6d) + byte) | 0;
      }
      // A lone letter before a sign may be C++ or C#, so the scanner gets all up to the next space.
      const isSigned = IS_SIGN[byte] && (end - start === 1 || !IS_ASCII_WORD[text[end - 2] as number]);
      const slot = (Math.imul(first, 0x9e3779b1) >>> (32 - SLOT_BITS)) * SLOT_SIZE;
      const sizes = slots[slot + 3] as number;
      const size = sizes & 0xffff;
      if (!isSigned && slots[slot] === first && slots[slot + 1] === second && length + size <= room) {
        const from = slots[slot + 2] as number;
        for (let at = 0; at < size; at += STRIDE) {
          packed.setInt32(length + at, store.getInt32(from + at, true), true);
          packed.setInt32(length + at + 4, store.getInt32(from + at + 4, true), true);
        }
        length += size;
        terms += sizes >> 16;
        continue;
      }
      if (isSigned) while ((text[end] as number) > SPACE) end++;
      const found = this.#scan(text.toString("utf8", start, end), length);
      if (!isSigned && end - start <= MAX_REMEMBERED_BYTES) this.#remember(slot, first, second, length, found);
      length = found.end;
      terms += found.terms;
      if (room !== this.#packed.length - STRIDE) [packed, room] = [viewOf(this.#packed), this.#packed.length - STRIDE];
    }
    return { bytes: this.#packed.subarray(0, length), terms };
  }

  /** As UTF-8 with a space at its end. All but the longest texts share one buffer. */
  #encode(source: string): Buffer {
    if (3 * source.length >= this.#encoded.length) return Buffer.from(`${source} `);
    const length = this.#encoded.write(source);
    this.#encoded[length] = SPACE;
    return this.#encoded.subarray(0, length + 1);
  }

  /** Packs a word's terms from an offset on. In a script without spaces it can be as long as the page. */
  #scan(word: string, start: number): Scanned {
    const found = { end: start, terms: 0 };
    this.#scanner.scan(word, (term) => {
      const needed = found.end + 3 * term.length + 1 + STRIDE;
      if (needed > this.#packed.length) this.#packed = Buffer.concat([this.#packed], 2 * needed);
      found.end += this.#packed.write(term, found.end);
      this.#packed[found.end++] = SPACE;
      found.terms++;
    });
    return found;
  }

  #remember(slot: number, first: number, second: number, start: number, { end, terms }: Scanned): void {
    if (this.#storeEnd + end - start + STRIDE > MAX_STORE_BYTES) {
      this.#slots.fill(0);
      this.#storeEnd = 0;
    }
    this.#slots.set([first, second, this.#storeEnd, (terms << 16) | (end - start)], slot);
    this.#storeEnd += this.#packed.copy(this.#store, this.#storeEnd, start, end);
  }
}
