import { matchesIn } from "./rule.ts";
import { anyOf, Looks, PASSWORD_ABROAD, wordsIn } from "./values.ts";

/**
 * How much a name says about its value. Anything may be a `password`. An `apiKey` is a credential. A `token` or a `secret` is as
 * often a lexer's token or the name of a Kubernetes Secret. `openai_key` and `TOKEN_CI` are only hints, and a bare `key` is hardly that.
 */
export type Telling = "password" | "credential" | "token" | "hint" | "key";

/** The least that a value must look like, for each kind of name. A mere hint always needs a random value. */
export type Bar = Readonly<Record<Exclude<Telling, "hint" | "key">, Looks>>;

export const barFor = (bar: Bar, telling: Telling): Looks => ({ ...bar, hint: Looks.random, key: Looks.key })[telling];

const OTHER_LANGUAGES = `${PASSWORD_ABROAD}|schlüssel|密钥|令牌`;
/** Every telling name holds one of these. */
const NAME_PART = String.raw`pass|pw|secret|token|key|credential|auth(?:orization)?\b|_pat\b|psk\b|clé api|${OTHER_LANGUAGES}`;
const NAME_END = new RegExp(String.raw`(?:${NAME_PART})(?:\w|\\_|[-.](?=\w)){0,40}`, "gi");

/** Where each name that may be telling ends. */
export const nameEndsIn = (text: string): number[] => matchesIn(text, NAME_END).map(({ 0: name, index }) => index + name.length);

/** `DB_PASSWORD_PROD` and `client-key-data` still hold the secret itself. */
const VARIANT = anyOf(
  String.raw`\d+ v\d base b64 base64 data hash value string prod production staging dev test live old new admin root db`,
);
/** `PASSWORD_FILE` and `secretName` say something about it. */
const ABOUT = anyOf(
  `ids? files? path dir ur[il] names? arn type at date header version alg\\w* ref fingerprint digest checksum sha\\d* address pair`,
);
const NO_SECRET = anyOf("public publishable pub existing design pad bos eos unk cancellation max min end start stop pull");
const PAGING = anyOf(
  "next page paging pagination continuation block request creation idempotency forward backward sync change starting",
);
const GRANTS_ACCESS = anyOf("api access secret auth client app consumer jwt signing webhook session refresh bot license account");
const CREDENTIAL = new RegExp(`(?:${OTHER_LANGUAGES}|(?:api|access|secret)key|authtoken|clientsecret|masterauth|^passwords)$`);
/** `forgotPassword` mostly names a label, a route or an action. */
const OF_A_FORM = anyOf("forgot confirm repeat reset change show hide enter invalid wrong hint label");
const KEY_OF_SECRET = anyOf("private encryption master service subscription shared");
const KEY_OF_DATA = anyOf(
  "cache primary foreign sort partition range row hash object s3 tag idempotency dedup routing kms host gpg site project issue commit",
);

/** `name` may be a variable, a key, a flag or the last words of a label. */
export function tellingOf(name: string): Telling | undefined {
  const words = wordsIn(name).map((word) => word.toLowerCase().replace(/(?<=\p{L}{3})\d+$/u, ""));
  while (words.length > 1 && VARIANT.test(words.at(-1) ?? "")) words.pop();
  const [last = "", owner = ""] = words.toReversed();
  if (ABOUT.test(last) || NO_SECRET.test(owner) || `${owner} ${last}` === "tls secret" || /^(?:nopasswd|oldpwd)$/.test(last))
    return undefined;

  if (/pass(?:word|wd|phrase|code)$|pwd$|^(?:db|store|key|require)pass$|^(?:bind|root)pw$/.test(last))
    return OF_A_FORM.test(owner) ? "token" : "password";
  // `proxy_pass` is no password, and "first pass" is none.
  if (/^p(?:ass|w)$/.test(last))
    return /\w[_.-][pP]|[a-z]P|^PASS$|^--?p/.test(name) && owner !== "proxy" ? "password" : owner ? undefined : "token";
  // In capitals and alone, `PSK` is a family of ciphers.
  if (CREDENTIAL.test(last) || (last === "psk" && name !== "PSK")) return "credential";
  if (
    /^(?:auth|authorization|pat)$/.test(last) ||
    owner === "clé" ||
    (/^(?:secret|token|key)s$/.test(last) && GRANTS_ACCESS.test(owner))
  )
    return "hint";
  if ((last === "token" && PAGING.test(owner)) || /lientToken$|client-token$/.test(name))
    return name === name.toUpperCase() ? "hint" : undefined;
  if (last === "key" && KEY_OF_DATA.test(owner)) return undefined;
  if (/^(?:secret|token|key)$/.test(last) && GRANTS_ACCESS.test(owner)) return "credential";
  if (/(?:secret|token|^credentials?)$/.test(last) || (last === "key" && KEY_OF_SECRET.test(owner))) return "token";
  if (last === "key") return owner ? "hint" : "key";
  return /^(?:password|secret|token)$/.test(owner) || /_KEY_[A-Z]+$/.test(name) ? "hint" : undefined;
}
