export const REDACTED = "[REDACTED]";

/** Where a secret lies in a text, `end` excluded. */
export type Span = readonly [start: number, end: number];

const STAND_INS = [
  /^\$(?:[{(]|(?:[A-Z][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+)$)|^\\?[#%]?\{\{|^#\{|^<%|^<!--/,
  /^(?:\\?<[\w\s\\./:-]+>?|\\?\[[\w\s\\-]+\]?|\{[a-z_.!]*\}?|\{\d\}?|\{[A-Z_]+\}?|%\(?\w+\)s|%[sdv]|%\w+%)\W*$/,
  /^(?:[*x.…•_-]+|\*{3}.*\*{3}|your[\s_-].*|arn:aws.*)$/i,
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|str|string|string_value|value|required|optional|redacted|hidden)\W*$/i,
];

/** What notes say of a secret without giving it: its state, its size or lifetime, its algorithm, where it is kept. */
const DESCRIPTIONS = [
  /^(?:(?:un)?changed|rotated|revoked|expired|reset|removed|enabled|disabled|unknown|missing|pending|todo|1password)\W*$/i,
  /^\d{1,4}-?(?:bit|byte|char|character|digit|sec|second|min|minute|hour|day|week|month|year)s?(?:-[a-z]+)*\W*$/i,
  /^(?:hmac-)?(?:sha|md|aes|rsa|[ehpr]s|ed|argon|[bs]crypt|pbkdf|base|oauth|utf|uuidv?|x)-?(?:\d|\d\d|128|256|384|512|509|2048|4096|25519)(?:id|url|\.\d)?(?:-[a-z]+)*\W*$/i,
];

/** A stand-in such as `$TOKEN`, `<password>`, `your-key` or `****`. */
export function isStandIn(value: string): boolean {
  return value.startsWith(REDACTED.slice(0, -1)) || STAND_INS.some((pattern) => pattern.test(value));
}

export function isDescription(value: string): boolean {
  return DESCRIPTIONS.some((pattern) => pattern.test(value));
}

/** Unlike a word, a name in code or a number: letters with digits, or a jumble of letter cases. */
export function looksRandom(value: string): boolean {
  return /\p{L}/u.test(value) && (/\d/.test(value) || /[a-z][A-Z]{2}.*[a-z][A-Z]{2}|[a-z][!@#$%^]/.test(value));
}
