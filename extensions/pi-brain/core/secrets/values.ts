export const REDACTED = "[REDACTED]";

/** Where a secret lies in a text, `end` excluded. */
export type Span = readonly [start: number, end: number];

/** How much a value looks like a secret, whatever stands around it. Each rule says how much it takes. */
export const Looks = {
  /** `$TOKEN`, `Option<String>`, `/run/secrets/db`, `2031-04-09`, `PROJ-1234`, `bcrypt`. No rule takes these. */
  harmless: 0,
  /** `password`, `my-secret`: it only says what belongs there. */
  generic: 1,
  /** `swordfish`, `postgres-auth` */
  words: 2,
  /** `sword_fish`, `SwordFish`, `xkqzvbtm`: only letters, but not as a sentence would have them. */
  compound: 3,
  /** `summer-2031`, `correct-horse-battery` */
  phrase: 4,
  /** `hunter2!`, `Tr0ub4dor3` */
  mixed: 5,
  /** `q7Zk2Wm9Xb4Tn8Rv` */
  random: 6,
  /** Random, long, and of digits and both cases. */
  key: 7,
} as const;
export type Looks = (typeof Looks)[keyof typeof Looks];

/** Matches one whole word of a list. */
export const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`, "iu");

const HARMLESS: Readonly<Record<string, RegExp>> = {
  redacted: /^\[REDACTED|^<!--/,
  variable:
    /^\$(?:[{(]|(?:[A-Z][A-Z\d_]*|[A-Z]?[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+)(?:\W*$|[/:.]|->))|^[#%]?\{\{|^#\{|=\$\{|^<%|^<<\w+>>|^\?[a-z ]+\}?$|^[@:#][a-z_-]+\W?$/,
  blank: /^(?:<[\w\s./:|'-]+>?|\[[\w\s-]+\]?|\{[a-z_.!]*\}?|\{\d\}?|\{[A-Za-z_]+\}|%\(?\w+\)s|%[sdv]|%\w+%|__\w+__)\W*$/,
  masked:
    /^(?:[^\p{L}\d]*|[x\W_]+|\*{3}.*|.{0,12}(?:\*{4}|x{8}|\.{3}|…)\W*.{0,4}|(?:your|insert|enter|replace)[\s_-].*|.*(?:key|token|secret|password|goes)[\s_-]here)$/iu,
  markup: /\]\(|<a\b|^--[a-z]|^\[?\{\\?"|^'static/,
  variableName: /^[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET|PASSWORD|PASS|PWD|ID|HERE)$/,
  lookup:
    /^(?:process|os|env|this|self|exports|config|settings|options|args|var|local|data|module|secrets)\??\.[a-z_]|^[!&*][a-z_]+\W*$/i,
  // A call, an index or a generic type. `Fire(1200)cone` goes on after its bracket, as code does not.
  code: /^[&*(]?[A-Za-z_$]+\d{0,3}!?(?:(?:\??\.|::|->)[A-Za-z_$]\w*!?)*(?:[([<](?!.*(?:(?<!-)[)\]>][A-Za-z\d]|[!@#%^]))|::)/,
  type: /^[&*]?(?:\[\])?(?:[iuf](?:8|16|32|64|128|size)|u?int\d{0,2}(?:_t)?|float\d{0,2}|\[u8.*|String!)\W*$/,
  address:
    /^(?:[a-z][a-z\d+.-]{1,20}:\/\/[^@]*|(?:arn|urn|vault|ssm|file|env|ref|SHA256|sha256):[\w/$].*|[a-z][a-z\d._+-]*@[a-z\d.-]+\.(?:com|org|net|io|dev))$/,
  path: /^(?:~|\.{1,2}|[A-Z]:)[/\\]|^\/[a-z._-]+\/[\w./-]{0,60}$|^[a-z_-]{2,}(?:\/[a-z\d._-]{1,24}){2,}$|^[\w./-]+\.(?:pem|key|pub|crt|p12|jks|json|ya?ml|toml|txt|env|md|html?|[jt]sx?|py|rs|go|png|jpg|csv|gz|zip)$/,
  // `aws_secret.db2.value`, `user.password1`
  property: /^[a-z_]+(?:\.[a-z_]+\d?){2,}$|^[a-z_]+\.(?:password|token|secret)\d?$/,
  date: /^(?:\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|\d{1,2}[ -][A-Z][a-z]{2,8}[ -]\d{4}|Q[1-4][ /-]?\d{4}|\d{4}-[QHW]\d\d?|20\d\d[01]\d[0-3]\d|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[ -]\d{4})$/,
  number:
    /^(?:\[[\d.,-]+\]|[-+~≥≤]?\d{1,3}|v?\d{1,6}(?:[.,:/_-]\d{1,6}){1,3}|\d{1,4}(?:ms|[smhdwyk]|(?:min|hour|day|char|bit|byte)s?|[KMG]i?B|px|%|\+))$/,
  standard: /^(?:(?:RFC|ISO|NIST|FIPS|PKCS|AES|SHA|EIP|BEP)[-#]?\d[\dA-Z-]{0,12}|[aA]rgon2\w{0,2}\(.*)$/,
  ticket: /^(?:[A-Z][A-Z\d]{1,9}-\d{1,6}(?:-\d{1,6})?|[A-Z]{2,6}0\d{6}|(?:[\w-]+\/[\w-]+|AB|GH|PR)?#\d{1,6})$/,
};

const HARMLESS_FORMS = Object.values(HARMLESS);

/** An algorithm, an encoding or a type whose name has a number in it, also as a part of a longer name: `Ed25519PrivateKey`. */
const TECHNICAL_TERM = new RegExp(
  `(?:${[
    "(?:sha|aes|rsa|[ehpr]s|ed|ecdsa|x|poly|curve|secp|u?int)(?:25519|1305|2048|4096|128|256|384|448|512|509)(?:[kr]1?)?",
    "a(?:128|256)(?:gcm|cbc|kw)",
    "(?:base|utf|u?int|bytes)(?:8|16|32|58|64)(?:url)?",
    String.raw`(?:sha|md|argon|pbkdf|oauth|uuid|pkcs|fido|x?chacha|i?erc|ntlm|paseto|wpa|tls)v?\d\d?(?:id?)?`,
  ].join("|")})(?!\\d)`,
  "gi",
);

/** One of these among plain words makes them a remark about a secret: its state, type, size or algorithm, or where it is kept. */
const DESCRIBING = anyOf(`
  true false yes no on off null nil none undefined empty blank unset set reset same see ask tbd tba todo na n complex simple unknown ok any never
  always at to of in by per via from with for and or not is are be must should only least min minimum max maximum length as if
  str string text bytes? bool boolean int integer number object array varchar char(?:acter)?s? digits? bits? type field input
  (?:sec|second|minute|hour|day|week|month|year)s? daily weekly monthly quarterly yearly optional mandatory default auto manual
  (?:requir|redact|hash|salt|encrypt|encod|mask|stor|rotat|revok|expir|remov|enabl|disabl|generat|manag|shar|support|provid)ed
  (?:(?:un)?chang|protect|configur|deprecat|omitt|updat|sign|bas|liv|need|us|defin|specifi|inherit|prompt|leak|compromis)ed
  expires every (?:in)?sensitive webauthn peer trust self service time supplied doppler reuse last httponly
  hidden missing pending invalid valid incorrect wrong weak strong random plain plaintext cleartext temporary forgotten
  policy rotation hashing hash encryption authentication placeholder confirm forgot prompt stdin read write
  vault keychain keyring keyvault keepass(?:xc)? bitwarden lastpass 1password manager environment env kms hsm ssm okta auth0
  bearer basic opaque jwt jwe jws saml oidc sso ldap kerberos mfa 2fa t?otp pat csrf hmac gcm cbc pem [bs]crypt yescrypt scram
  sha md aes rsa ecdsa eddsa argon pbkdf base oauth utf uuid x pkcs fido chacha erc psk algorithm`);

export const PASSWORD_ABROAD =
  "passwort|kennwort|passe|contraseña|senha|wachtwoord|hasło|heslo|lösenord|salasana|şifre|пароль|密码|密碼|パスワード|비밀번호";

/** Words that name a credential and give none. */
const GENERIC = anyOf(`
  my the a an some new old user username name email login db database api access client app auth value secrets? keys? tokens?
  ${PASSWORD_ABROAD} mot de pass (?:my|their)?password passwd passphrase pwd pw credentials? word id session refresh private master current example sample staging prod production`);

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A word, a small number, or a term such as `s3`, `neo4j`, `4o` or `v2beta1`. */
const PLAIN_PIECE =
  /^(?:\p{L}+|\d{1,4}|[a-z]\d{1,2}|[a-z]{0,2}\d{1,3}[a-z]|[a-z]{3}4j2?|[A-Z]{1,4}\d{1,3}|ec2|v\d(?:alpha|beta)\d)$/u;

/** `oldDbPassword` → old, Db, Password */
export function wordsIn(name: string): string[] {
  return name.split(/[^\p{L}\d]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u).filter(Boolean);
}

export function looksOf(written: string): Looks {
  // Markdown that a program wrote escapes its punctuation.
  const value = written.slice(0, 300).replace(/\\(?=[_*<>()[\]{}#|$.+-])/g, "");
  if (HARMLESS_FORMS.some((pattern) => pattern.test(value))) return Looks.harmless;
  if (/^\d+$/.test(value)) return value.length < 8 ? Looks.phrase : Looks.mixed;

  const pieces = value
    .replace(TECHNICAL_TERM, (term, at: number) =>
      /[a-z]/.test(value.charAt(at - 1)) && /^[a-z]/.test(term) ? term : " algorithm ",
    )
    .split(/^\*+|\*+$|[\s_./:,;='"’()[\]{}<>|\\+-]+/)
    .filter(Boolean);
  const isSentence = pieces.length > 3 && value.includes(" ");
  if (isSentence && pieces.some((piece) => DESCRIBING.test(piece))) return Looks.harmless;
  if (pieces.every((piece) => DESCRIBING.test(piece) || (PLAIN_PIECE.test(piece) && !isJumble(piece))))
    return looksOfWords(
      value,
      pieces.flatMap((piece) => (/\d/.test(piece) ? piece : wordsIn(piece))),
    );
  if (isRandom(value)) return /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+=-]{24,}$/.test(value) ? Looks.key : Looks.random;
  return value.length < 6 || value.includes(" ") ? Looks.compound : Looks.mixed;
}

function looksOfWords(value: string, pieces: readonly string[]): Looks {
  const words = pieces.filter((piece) => !/^\d+$/.test(piece));
  const own = words.filter((word) => !DESCRIBING.test(word) && !GENERIC.test(word));
  // `at-least-12-characters` is a remark, and `fire-at-the-kiln-42` may be a passphrase.
  if (words.some((word) => DESCRIBING.test(word)))
    return own.length < (words.length > 3 ? 1 : 2) ? Looks.harmless : Looks.compound;
  if (/^\/?[A-Za-z][a-zA-Z-]+(?:\/[\w.-]+)+$/.test(value) && value.length > 8) return Looks.harmless;
  if (!/[a-z\d]/i.test(value) || (own.length === 0 && words.length === pieces.length)) return Looks.generic;
  if (/\d/.test(value) || value.split("-").length > 2) return Looks.phrase;
  return value.split(/[ -]/).every(isSpeakable) ? Looks.words : Looks.compound;
}

/** There is no dictionary to ask, so this is a word in any language that is not too long and can be said aloud. */
function isSpeakable(word: string): boolean {
  return /^(?:\p{L}\p{Ll}{0,15}|\p{Lu}{1,16})$/u.test(word) && !/[b-df-hj-np-tv-xz]{5}|q[^u]|[jv][b-df-hj-np-tv-xz]/i.test(word);
}

/** Letters that spell nothing: their case flips all the time, or they have hardly a vowel. */
function isJumble(letters: string): boolean {
  const runs = letters.match(/[a-z]+/g) ?? [];
  if (runs.length >= 3 && runs.join("").length < 2.5 * runs.length) return true;
  return /^[a-z]{14,}$/i.test(letters) && letters.replace(/[^aeiouy]/gi, "").length < letters.length / 4;
}

/** Generated text keeps switching between digits, small letters and capitals. */
function isRandom(value: string): boolean {
  const runs = value.slice(0, 300).match(/[A-Za-z\d+]{12,}/g) ?? [];
  const switches = (run: string): number => run.match(/\d(?=\D)|\D(?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  const isBroken = value.length >= 24 && switches(value.replace(/[\W_]/g, "")) >= value.length / 3;
  const isGrouped = /^(?:[a-z\d]{4,6}-){3,}[a-z\d]{4,6}$/i.test(value) && switches(value.replaceAll("-", "")) >= 6;
  const isNumbered = (run: string): boolean => run.length >= 16 && /\d{4}/.test(run) && /[a-z]{4}/i.test(run);
  return (
    UUID.test(value) ||
    isBroken ||
    isGrouped ||
    runs.some(isNumbered) ||
    runs.some((run) => switches(run) >= Math.max(4, run.length / 6) || isJumble(run))
  );
}
