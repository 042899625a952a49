export const REDACTED = "[REDACTED]";

/** Where a secret lies in a text, `end` excluded. */
export type Span = readonly [start: number, end: number];

const STAND_INS = [
  /^\$(?:[{(]|(?:[A-Z][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+)$)|^\\?[#%]?\{\{|^#\{|^<%|^<!--/,
  /^(?:\\?<[\w\s\\./:-]+>?|\\?\[[\w\s\\-]+\]?|\{[a-z_.!]*\}?|\{\d\}?|\{[A-Z_]+\}?|%\(?\w+\)s|%[sdv]|%\w+%)\W*$/,
  /^(?:[*x.…•_-]+|\*{3}.*\*{3}|your[\s_-].*|arn:aws.*)$/i,
  /^(?:true|false|yes|no|null|nil|none|undefined|str|string|string_value|value|required|optional|redacted|hidden)\W*$/i,
];

/** A stand-in such as `$TOKEN`, `<password>`, `your-key` or `****`. */
export function isStandIn(value: string): boolean {
  return value.startsWith(REDACTED.slice(0, -1)) || STAND_INS.some((pattern) => pattern.test(value));
}

/** Unlike a word, a name in code or a number: letters with digits, or a jumble of letter cases. */
export function looksRandom(value: string): boolean {
  return /\p{L}/u.test(value) && (/\d/.test(value) || /[a-z][A-Z]{2}.*[a-z][A-Z]{2}|[a-z][!@#$%^]/.test(value));
}
