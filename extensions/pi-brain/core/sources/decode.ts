import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

export interface Decoded {
  text: string;
  /** Absent for UTF-8. */
  encoding?: string;
}

/** What is in common use. Given every encoding that it knows, the detector takes short Western texts for rare ones. */
const ENCODINGS = [
  "utf-8",
  "utf-16",
  "utf-16-le",
  "utf-16-be",
  "cp1252",
  "cp1251",
  "cp932",
  "euc-jp",
  "gb18030",
  "big5",
  "cp949",
];

const load = createRequire(import.meta.url);

/** Outside bytes as text, or `undefined` if they are binary. `declared` is the charset that a server or the markup names. */
export function decodeText(bytes: Buffer, declared = ""): Decoded | undefined {
  if (isUtf8(bytes) && !bytes.includes(0)) return { text: bytes.toString() };
  // Both are large, and few files need them.
  const { detect }: typeof import("jschardet") = load("jschardet");
  const iconv: typeof import("iconv-lite") = load("iconv-lite");
  const isDeclared = !/^utf/i.test(declared) && iconv.encodingExists(declared);
  // As in browsers, what is labelled Latin-1 is Windows-1252.
  const encoding = isDeclared
    ? declared.replace(/^iso-8859-1$/i, "Windows-1252")
    : detect(bytes, { detectEncodings: ENCODINGS }).encoding;
  const text = encoding && iconv.decode(bytes, encoding);
  return text && !text.includes("\0") ? { text, encoding } : undefined;
}
