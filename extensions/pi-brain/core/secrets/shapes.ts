import { late } from "../late.ts";
import { isDescription, isStandIn, looksRandom, type Span } from "./values.ts";

const KEY_START = "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----";
/** Markdown that a program wrote may escape the underscores. */
const PREFIX =
  "gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-(?:ant|proj|or)-|[sr]k_(?:live|test)_|whsec_|hf_(?=[a-zA-Z\\d]{30})|pypi-Ag|ya29\\.|GOCSPX-".replaceAll(
    "_",
    String.raw`\\?_`,
  );

/** The end of a name that is given apart from its value. */
const SECRET_NAME = "(?:password|passwd|secret|token|(?:api|access|secret)[_ -]?key)";
/** A word with both a letter and a digit. */
const MIXED_WORD = String.raw`(?=[^\s|]{0,60}\d)(?=[^\s|]{0,60}[a-z])[\w+/=!@#$%^&*-]{8,300}`;
const APART = [
  // A variable of Kubernetes, a value on the line below its name, a row of a table, and a login as people jot it down.
  String.raw`["']?\r?\n {1,40}value: ["']?([^\s"']{3,300})`,
  String.raw`:(?: [|>]-?)?\r?\n[ \t]{0,40}(${MIXED_WORD})(?=\r?\n|$)`,
  String.raw`[*\x60]{0,2} {1,40}\| {1,40}\x60?(${MIXED_WORD})\x60? {1,40}\|`,
  String.raw`(?<=\bpassword) (${MIXED_WORD})(?=[.,;]?(?:\s|$))`,
];

/** The group that matches is the secret. Every repetition is bounded, which keeps the time linear. */
const SHAPES = [
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,300})@(?=[\w[])/dg,
  /:\/\/([\w-]{20,300})[:@](?:x-oauth-basic@|(?<=@))/dg,
  /[?&](?:sig|signature|x-(?:amz|goog)-signature|key|auth|jwt)=(?=[a-z_-]{0,60}\d)([\w%+/=.~-]{8,8000})/dgi,
  /(?:Bearer|uthorization"?: "?(?:Basic|[tT]oken|bearer)) ((?=[a-zA-Z._~+/-]{0,60}(?:[\d=]|[a-z][A-Z]{2}))[\w.~+/=-]{12,8000})/dg,
  /uthorization"?: "?Bearer (?![a-z_-]{0,40}(?:token|key|here))([a-z]{20,8000})/dg,
  /:\/\/(?<=(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?):\/\/)[\w.-]{0,100}:(?!\d{1,5}\/)([^\s@]{1,300})@(?=[\w[])/dg,
  /ookie: [^\n]{0,200}?(?:[sS]ession|SESSION|sid|SID|auth)\w{0,20}=([\w%+/=.~-]{16,8000})/dg,
  /"auth": ?"([A-Za-z\d+/]{16,8000}={0,2})"|_AUTH=["']?[\w.@-]{1,100}:([^\s"'/]{4,300})/dg,
  /mysql(?:dump|admin)? [^\n]{0,200}?(?<= )-p["']?([^\s"'`]{4,200})/dg,
  / '(?<=(?:PASSWORD|IDENTIFIED BY|(?:with|encrypted) password|identified by) ')(?!password')([^'\n]{3,300})'/dg,
  /_(?:PASSWORD|SECRET|TOKEN|API_KEY)["'], ?["'](?![A-Z_]{1,80}["'])([^"'\s]{4,300})["']\)/dg,
  new RegExp(`${SECRET_NAME}(?:${APART.join("|")})`, "dgi"),
  /\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:"']{1,100}:([^\s"']{1,200})/dg,
  /(?<![\w-])(eyJ[\w-]{8,8000}\.eyJ[\w-]{8,8000}\.[\w-]{8,8000})/dg,
  // Tokens that were cut short or are of a newer length, which secretlint would let through.
  new RegExp(
    String.raw`\b((?:${PREFIX})(?![xX_-]{12}|your)(?:[\w-]|\\_){16,4000}|(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,8000}|sk-[a-zA-Z\d]{20,8000})`,
    "dg",
  ),
  /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{20,8000})/dg,
  new RegExp(
    String.raw`${KEY_START}(?:\s|\\n){0,40}(?=[\w+/>#*])((?:[^-]|-(?!----)){1,16000}?)(?:\r?\n[ \t]{0,40}|\\n| )?-----END`,
    "dg",
  ),
  new RegExp(
    String.raw`${KEY_START}(?:\s|\\n){1,40}((?:[\w+/=]{16,4000}(?:\s|\\n){1,40}(?=[\w+/=]{16})){0,400}[\w+/=]{16,8000})`,
    "dg",
  ),
];

/** Providers' tokens all have a long unbroken run after a prefix. Only the words around such runs go to secretlint. */
const LONG_RUN = /_[\w+/-]{20,8000}|(?:[./-]|dapi)[\w+]{20,8000}/g;
const MAX_TOKEN_LENGTH = 2000;
/** secretlint takes more than linear time in what it finds. */
const WORDS_A_CALL = 200;

/** Passwords in URLs, signed links, headers, private keys and tokens with a known prefix. */
export function* shapedSecrets(text: string): Generator<Span> {
  for (const shape of SHAPES) {
    for (const match of text.matchAll(shape)) {
      const span = match.indices?.slice(1).find(Boolean);
      const value = span ? text.slice(...span) : "";
      if (span && !isStandIn(value) && !isDescription(value)) yield span;
    }
  }
}

/** The tokens of the providers that secretlint knows. */
export async function providerSecrets(text: string): Promise<Span[]> {
  const suspects = suspectWords(text);
  const spans: Span[] = [];
  for (let next = 0; next < suspects.length; next += WORDS_A_CALL) {
    const { findProviderTokens } = await late(() => import("./secretlint.ts"));
    const batch = suspects.slice(next, next + WORDS_A_CALL);
    for (const token of await findProviderTokens(batch.map(({ word }) => word).join("\n"))) {
      for (const { word, start } of batch) {
        for (let at = word.indexOf(token); at !== -1; at = word.indexOf(token, at + token.length))
          spans.push([start + at, start + at + token.length]);
      }
    }
  }
  return spans;
}

function suspectWords(text: string): { word: string; start: number }[] {
  const isInWord = (at: number): boolean => /[\w+/=.:-]/.test(text[at] ?? "");
  const suspects: { word: string; start: number }[] = [];
  let end = 0;
  for (const { 0: run, index } of text.matchAll(LONG_RUN)) {
    if (index < end || !(looksRandom(run.slice(0, 200)) || /(.)\1{4}/.test(run))) continue;
    let start = index;
    while (start > end && isInWord(start - 1)) start--;
    for (end = index + run.length; isInWord(end); ) end++;
    suspects.push({ word: text.slice(start, Math.min(end, start + MAX_TOKEN_LENGTH)), start });
  }
  return suspects;
}
