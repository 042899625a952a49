import { late } from "./late.ts";
import { applySplices, type Splice } from "./text.ts";

export const REDACTED = "[REDACTED]";

const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|(?:_|\b)pwd|_pass|secret|token|(?:api|access|secret|private|signing|encryption)[_-]?key)`;
const QUOTED = String.raw`"([^"\n]{1,500})"|'([^'\n]{1,500})'`;

/** `DB_PASSWORD=…`, `"apiKey": "…"`, `?token=…`: a secret known only by the name that it is given. */
const ASSIGNMENT = new RegExp(
  String.raw`${SECRET_NAME}(?:_\w{1,12})?["']?( {0,4}[=:] {0,4})(?:${QUOTED}|([^\s"'\x60=:][^\s"'\x60]{0,499}))`,
  "dgi",
);

/** The first group of each is the secret. */
const SHAPES = [
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,300})@(?=[\w[])/dg,
  /https?:\/\/([\w-]{20,300})@/dg,
  /[?&](?:sig|signature|x-amz-signature|x-amz-credential|key|auth)=([\w%+/=.~-]{8,2000})/dgi,
  /(?:Bearer|Authorization: Basic) ((?=[a-zA-Z._~+/-]{0,60}[\d=])[\w.~+/=-]{16,4000})/dg,
  /\b(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000})/dg,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\n){1,20}([\w+/=\s\\:,-]{0,16000}?)(?:\s|\\n){0,20}(?:-----END|$)/dg,
];

/** A stand-in such as `$TOKEN`, `<password>` or `****`. */
const PLACEHOLDER =
  /^(?:\$[{(]|\$[A-Z_]+$|\$[a-z_]+$|[<{[%]|\\[<[]|[*x.…]+$|(?:true|false|null|none|undefined|string|required)\W*$)/;

/** Providers' tokens all hold a long unbroken run with a digit or mixed case in it. Only such words go to secretlint. */
const TOKEN_LIKE = /(?<![\w+/])[\w+/]{20,}|xox[a-z]-|xapp-|glpat-|sk-[\w-]{20}/g;

export interface Redaction {
  text: string;
  /** How many secrets were replaced. */
  secrets: number;
}

/** Replaces secrets with a marker. Those that `known` already holds are not new, and stay. */
export async function redact(text: string, known: readonly string[] = []): Promise<Redaction> {
  const found = [...assignedSecrets(text), ...shapedSecrets(text), ...(await providerSecrets(text))].filter(({ start, end }) => {
    const secret = text.slice(start, end);
    return secret !== "" && !secret.includes(REDACTED) && !known.some((old) => old.includes(secret));
  });
  const outermost = found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter((secret, index) => secret.start >= (found[index - 1]?.end ?? 0));
  return { text: applySplices(text, found), secrets: outermost.length };
}

function hide([start, end]: readonly [number, number]): Splice {
  return { start, end, text: REDACTED };
}

function* assignedSecrets(text: string): Generator<Splice> {
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [whole, operator = "", doubleQuoted, singleQuoted, bare] = match;
    const value = doubleQuoted ?? singleQuoted ?? bare ?? "";
    const range = match.indices?.[2] ?? match.indices?.[3] ?? match.indices?.[4];
    if (!range || PLACEHOLDER.test(value)) continue;
    const name = whole.slice(0, whole.indexOf(operator));
    // `max_token_count=5` and `PASSWORD_FILE=/run/x` are about a secret, and hold none.
    if (/_(?:count|limit|length|size|file|path|url|uri|name|id|type|ttl|expiry|timeout|budget|policy|env|arn)\W?$/i.test(name))
      continue;
    const isCode = bare !== undefined && /^[A-Za-z_][\w.]*[([]|^(?:process|os|env|this|self|config)\./.test(bare);
    // In prose ("the token: rotate it") and in code (`token: Token`), a plain word is no secret.
    const isLiteral = bare === undefined || operator === "=" || name === name.toUpperCase() || /\d.*\D|\D.*\d/.test(bare);
    if (isLiteral && !isCode) yield hide(range);
  }
}

function* shapedSecrets(text: string): Generator<Splice> {
  for (const shape of SHAPES) {
    for (const match of text.matchAll(shape)) {
      const range = match.indices?.[1];
      if (range && !PLACEHOLDER.test(match[1] ?? "")) yield hide(range);
    }
  }
}

async function providerSecrets(text: string): Promise<Splice[]> {
  const suspects = suspectWords(text);
  if (suspects.length === 0) return [];
  const { findProviderTokens } = await late(() => import("./secretlint.ts"));
  const tokens = await findProviderTokens(suspects.join("\n"));
  return tokens.flatMap((token) => {
    const places: Splice[] = [];
    for (let at = text.indexOf(token); at !== -1; at = text.indexOf(token, at + token.length))
      places.push(hide([at, at + token.length]));
    return places;
  });
}

/** The whitespace-delimited words around each token-like run. */
function suspectWords(text: string): string[] {
  const words = new Set<string>();
  let end = 0;
  for (const { 0: run, index } of text.matchAll(TOKEN_LIKE)) {
    if (index < end || !/[\d-]|[A-Z].*[A-Z]|(.)\1{4}/.test(run.slice(0, 200))) continue;
    let start = index;
    while (start > end && text.charCodeAt(start - 1) > 32) start--;
    for (end = index + run.length; end < text.length && text.charCodeAt(end) > 32; ) end++;
    words.add(text.slice(start, end));
  }
  return [...words];
}

/** What to tell the user, if anything was redacted. */
export function redactionNotice(secrets: number): string {
  return secrets === 0 ? "" : `Redacted ${secrets === 1 ? "a secret" : `${secrets} secrets`} before writing.`;
}
