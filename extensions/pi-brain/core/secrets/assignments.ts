import { isDescription, isStandIn, looksRandom, type Span } from "./values.ts";

const NAME = "pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|credentials?";
/** `DB_PASSWORD_PROD` holds a password. After another ending, as in `TOKEN_CI` or `TOKEN_TTL`, only the value can tell. */
const VARIANT = String.raw`[_-]?(?:\d{1,2}|base|hash|value|prod(?:uction)?|staging|dev|test|live|old|new|admin|root|db)`;
const SUFFIX = String.raw`(?:${VARIANT}|(_(?!\w{0,20}(?:${NAME}))\w{1,20}))?`;
const DESCRIBES = /_(?:ids?|file|path|dir|ur[il]|name|arn|type|at|date|header|version|alg\w*)$/i;
/** "the password for staging is …" */
const WHOSE = String.raw`(?: (?:for|of) (?:the )?[\w.@-]{1,40}(?=: | is ))?`;
const OPERATOR = String.raw`(?:\\?["']\]?|\*\*|\x60)?([ \t\xA0]{0,40}(?::=|=>|=(?![=~])|:(?![:/])|：)(?:\*\*)?[ \t\xA0]{0,40}|>| is | )`;
const ASSIGNMENT = new RegExp(`(${NAME})${SUFFIX}${WHOSE}${OPERATOR}`, "gi");

/** Quoted, in JSON within JSON, or bare. A value is judged by its start, which keeps the time linear. */
const VALUE = /"((?:[^"\\\n]|\\.){1,300})"|'([^'\n]{1,300})'|`([^`\n]{1,300})`|\\"([^"\\\n]{1,300})\\"|["'`]?([^\s"'`]{1,300})/dy;
const REST_OF_WORD = /[^\s"'`]*(?:["'`](?=\w)[^\s"'`]*){0,20}/y;

const KEY_NAME = /(?:api|access|secret|private|signing|encryption|master|account|license|auth|app|client|service)[_ -]?key$/i;
const PAGING =
  /(?:next|page|paging|pagination|continuation|block|request|creation|idempotency|forward|backward|sync)[_-]?token$/i;
const NO_SECRET = /(?:(?:public|publishable|pub)[_-]?key|nopasswd|oldpwd|:secret|\b(?:design|pad|[be]os|unk)[_ -]token)$/i;
const WHOSE_PASSWORD = /\b(?:db|database|admin|root|wi-?fi|staging|prod(?:uction)?|my) password$/i;
const CALL = /^[\w$.?]*[([]/;
const LOOKUP = /^(?:process|os|env|this|self|exports|config|settings|options|args|var|secrets)\??\.|^[!&*|>/][\w(]{0,2}\W*$/;
const LOCATION = /^(?:\.{0,2}\/[a-z.-]+\/[\w./-]{1,30}$|~\/|https?:\/\/[^@]*$|urn:)/;
const ENDS_LINE = /^[ \t]*(?:\r?\n|$|#)/;
const IDENTIFIER = /^[A-Za-z_$][A-Za-z_$]*(?:\??\.[A-Za-z_$]+)*$/;

interface Assignment {
  /** Any value is a secret under a name such as `password`. Under `token` or `key` it has to look like one. */
  isPassword: boolean;
  name: string;
  operator: string;
  value: string;
  isQuoted: boolean;
  /** The text of the line just before the name, and just after the value. */
  before: string;
  after: string;
}

/** `DB_PASSWORD=…`, `"apiKey": "…"`, `?token=…`, `--password …`: secrets known only by the name that they are given. */
export function* assignedSecrets(text: string): Generator<Span> {
  let covered = 0;
  for (const { 0: whole, 1: word = "", 2: ending, 3: operator = "", index } of text.matchAll(ASSIGNMENT)) {
    if (index < covered) continue;
    const lead = text.slice(Math.max(0, index - 60), index);
    // Most matches are prose: "the key to", "a token that".
    if (operator === " " && !/--|\b(?:ENV|setx|setenv) /.test(lead)) continue;
    const line = lead.slice(lead.lastIndexOf("\n") + 1);
    const before = line.slice(0, line.search(/[\w.\\-]*$/));
    const name = (line.slice(before.length) + word).replaceAll("\\", "");
    if (!namesSecret(name, word, line) || DESCRIBES.test(ending ?? "")) continue;

    VALUE.lastIndex = index + whole.length;
    const groups = VALUE.exec(text)?.indices?.slice(1) ?? [];
    const [start, found] = groups.find(Boolean) ?? [];
    if (start === undefined || found === undefined) continue;
    const isQuoted = !groups.at(-1);
    const value = isQuoted ? text.slice(start, found) : bareValue(text.slice(start, found), name, operator, before);
    if (ending && !(/^[\w+/=!@#-]{8,}$/.test(value) && looksRandom(value))) continue;
    const end = start + value.length;
    const after = text.slice(end, end + 40);
    if (!isSecret({ isPassword: /^(?:pass|pw|secret)/i.test(word), name, operator, value, isQuoted, before, after })) continue;
    REST_OF_WORD.lastIndex = end;
    covered = isQuoted || end < found ? end : end + (REST_OF_WORD.exec(text)?.[0].length ?? 0);
    yield [start, covered];
  }
}

function namesSecret(name: string, word: string, line: string): boolean {
  if (NO_SECRET.test(line + word) || (PAGING.test(name) && word !== "TOKEN")) return false;
  // "bypass" and "first pass" are words, and most keys are a map's or a table's.
  if (/^pw$/i.test(word)) return /(?:^|_)pw$/i.test(name);
  if (/^pass$/i.test(word))
    return (/(?:[_.]pass|[a-z]Pass|(?:^|_|DB)PASS)$/.test(name) && !name.startsWith("proxy")) || /\b(?:user|login)/i.test(line);
  return !/^key$/i.test(word) || KEY_NAME.test(line + word) || /^[A-Z][A-Z\d_]*_KEY$/.test(name);
}

const isVariable = (name: string, operator: string): boolean => operator === "=" && name === name.toUpperCase();

/** A bare value ends where its syntax says: at `&` in a query, at `;` in a connection string, at `<` in XML. */
function bareValue(word: string, name: string, operator: string, before: string): string {
  if (operator === ">") return word.split("<", 1)[0] ?? "";
  if (/[?&]$/.test(before)) return word.split(/[&)#\]<>]/, 1)[0] ?? "";
  if (isVariable(name, operator) && !/[,;]$/.test(before)) return word;
  return (word.split(/[,;](?=[\w ]{1,30}[=:])/, 1)[0] ?? "").replace(/[,;)}\]\\]{1,5}$/, "");
}

function isSecret(assignment: Assignment): boolean {
  const { isPassword, name, operator, value, isQuoted, before, after } = assignment;
  if (value === "" || isStandIn(value) || isDescription(value) || LOCATION.test(value) || isCode(assignment)) return false;
  if (operator === ">") return before.endsWith("<") && after.startsWith("</") && (isPassword || looksRandom(value));
  if (operator === " is ")
    return value.length >= 6 && !value.includes(" ") && /\d|[a-z][!@#$%^]/.test(value) && looksRandom(value);
  if (operator === " ") {
    if (/\b(?:ENV|setx|setenv) $/.test(before)) return isPassword || looksRandom(value);
    return name.startsWith("--") && !value.startsWith("-") && (looksRandom(value) || (isQuoted && isPassword));
  }

  const isPlainKey = /key$/i.test(name) && !KEY_NAME.test(name) && name === name.toUpperCase() && name.includes("_");
  if (isPlainKey) return value.length >= 16 && /^[\w+/=:-]+$/.test(value) && looksRandom(value);
  if (/^[\d.]+$/.test(value)) return !value.startsWith("0.") && value.length >= (isPassword ? 4 : 8);
  if (isVariable(name, operator)) return true;
  if (repeatsName(name, value) || (!isQuoted && value.includes(".") && IDENTIFIER.test(value))) return false;
  if (!isPassword)
    return !value.includes(" ") && value.length >= 6 && (looksRandom(value) || isLongLiteral(value, isQuoted, after));
  if (isQuoted) return value.length >= 3 && !/^[\s+,]|[\s+]$/.test(value);
  // A plain word is a password only where nothing follows it as in code or prose: `password: swordfish`, `pwd=swordfish;`.
  const isArgument = /^[,)]/.test(after) && /[(,]|^\s*$/.test(before);
  if (operator === "=") return !IDENTIFIER.test(value) || !isArgument || name.startsWith("--");
  const isSetting = /^[\s>*"'-]*$/.test(before) || /^[A-Z\d]+_[A-Z\d_]+$/.test(name) || WHOSE_PASSWORD.test(before + name);
  return looksRandom(value) || (isSetting && ENDS_LINE.test(after) && /^[\p{L}_-]{4,}$/u.test(value));
}

/** An expression or a shell command that fetches the secret. In `NAME=value`, brackets may also be part of a password. */
function isCode({ name, operator, value, isQuoted, after }: Assignment): boolean {
  if (isQuoted) return operator === "=" && after.startsWith("`") && value.includes(" ");
  return LOOKUP.test(value) || (CALL.test(value) && (!isVariable(name, operator) || /[()[\]][,;]?$/.test(value)));
}

/** `password: password`, `token: "TOKEN"`, `apiKey: "GEMINI_API_KEY"` */
function repeatsName(name: string, value: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[\s_.-]/g, "");
  return letters(name).endsWith(letters(value)) || /^[A-Z][A-Z_]*_(?:KEY|TOKEN|SECRET|PASSWORD)$/.test(value);
}

/** Long enough to be a key, and neither a camelCase name nor a variable that code passes on. */
function isLongLiteral(value: string, isQuoted: boolean, after: string): boolean {
  if (value.length < 12 || /^[A-Za-z][a-z]*(?:[A-Z][a-z]+)+$/.test(value)) return false;
  return isQuoted || (/^[\w+/=-]+$/.test(value) && (after.startsWith("&") || ENDS_LINE.test(after)));
}
