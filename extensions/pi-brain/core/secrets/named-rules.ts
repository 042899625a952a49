import { type Bar, barFor, tellingOf } from "./names.ts";
import { QUOTED, type Rule, valueSpan } from "./rule.ts";
import { Looks, looksOf, type Span } from "./values.ts";

/** Its pattern starts where a telling name ends. */
interface NamedRule extends Rule {
  bar: Bar;
  /** Where several values may follow, this starts at the end of one and matches the next. */
  next?: RegExp;
}

// The surer the syntax is that a value follows, the less the value has to look like a secret.
const VARIABLE: Bar = { password: Looks.generic, credential: Looks.words, token: Looks.words };
const LITERAL: Bar = { password: Looks.words, credential: Looks.words, token: Looks.mixed };
const SETTING: Bar = { password: Looks.words, credential: Looks.mixed, token: Looks.mixed };
const LABEL: Bar = { ...SETTING, password: Looks.compound };
const PROSE: Bar = { password: Looks.phrase, credential: Looks.mixed, token: Looks.mixed };
const NEARBY: Bar = { password: Looks.mixed, credential: Looks.random, token: Looks.random };

const after = (source: TemplateStringsArray, ...parts: string[]): RegExp => new RegExp(String.raw(source, ...parts), "dy");

const GAP = String.raw`[ \t\xA0]{0,40}`;
/** What closes a name that is quoted or stressed. */
const CLOSE = String.raw`(?:\\?["']\]?|&quot;|\*\*?|\x60|</\w{1,6}>)?`;
/** "Password (prod)", "the password for the staging database" */
const WHOSE = String.raw`(?: [([][^()\n]{1,40}[)\]]| (?:for|of|on|to|für|pour|para|d[eou]l?|для|от)(?: [\w\xC0-\u04FF.@'-]{1,40}){1,6}?)?`;
const VERB =
  "(?<= )(?:(?:is|was|has been) (?:(?:re)?set|changed|rotated|updated) to|(?:is|was)(?: now| still)?|will be|ist|lautet|est?|[éè])(?::|(?= ))|[是为は은는][:：]?";
/** The end of a stressed label, or a YAML anchor or tag. */
const BEFORE_VALUE = String.raw`(?:\*\*(?!\*)|[*_](?= )|</\w{1,6}>| (?:&\w{1,40}|!!str)(?= [^\s#]))?${GAP}`;
const IS = String.raw`(?<!:secret)${CLOSE}${WHOSE}(?:\*\*)?${GAP}(?:[:?]=|=>|<-|=(?![=~>])|:(?![:/])|(?<!\s)::(?= )|：|${VERB})${BEFORE_VALUE}`;
/** Chinese, Japanese and Korean put no space after a value. */
const IN_WORD = String.raw`(?!</)[^\s"'\x60\u3000-\u9FFF\uAC00-\uD7AF\uFF00-\uFFEF]`;
/** A value without quotes, less the punctuation after it. */
const WORD = String.raw`(?:\*\*|<(?:code|b|strong|tt|kbd)>|["'\x60](?![\s,;)]))?((?:${IN_WORD}){1,300})(?<![.,;:?)\]}\\*|])`;
const LINE_END = String.raw`(?=(?:\*\*|\.)?[ \t]{0,40}(?:\r?\n|$| #))`;
/** `form.password`, which code passes on. */
const PROPERTY = String.raw`[a-z_]{1,40}(?:\.[A-Za-z_]{1,40}\d?){1,8}(?:[\s,;)]|$)`;
const LIST_ITEM = String.raw`\r?\n {0,40}- ["']?([^\s"']{0,299}[^\s"':])["']?${LINE_END}`;
const LAST_ON_LINE = String.raw`${IS}(?<![a-zéè] )(?!${PROPERTY}|(?<== )[a-z]{1,40}[_A-Z][A-Za-z_]{1,40}\d?${LINE_END})${WORD}${LINE_END}`;
const ACCOUNT = "(?:[dD][bB]|[dD]atabase|[aA]dmin|[rR]oot|[wW]i-?[fF]i|[sS]taging|[pP]rod(?:uction)?|[mM]y)";

/** The first rule whose pattern matches decides. */
export const NAMED_RULES: readonly NamedRule[] = [
  {
    name: "URL parameter",
    pattern: after`=(?<=[?&][\w.\\-]{1,60}=)([^\s&#"'\x60<>)\]]{1,300})`,
    bar: SETTING,
    takes: ["[build](https://example.com/a?nextToken=abc&access_token=«q7Zk2Wm9Xb4T»&page=2)"],
    leaves: ["https://jira.example.com/browse?key=PROJ-1234", "https://example.com/swap?token=ERC-20"],
  },
  {
    name: "default in a shell or a template",
    pattern: after`:(?<=\$\{[\w.-]{1,60}:)[-=]?["']?([^\s"'}]{1,300})`,
    bar: LITERAL,
    takes: [`url: \${DB_PASSWORD:-«swordfish»}`],
    leaves: [`\${DB_PASSWORD:?missing}`, `\${DB_PASSWORD:-$OTHER}`],
  },
  {
    name: "default in code",
    pattern: after`(?:["'][\])]|!)?\s{0,40}(?:\?\?=?|\|\|=?|\?:|(?<=[\])] )or|\.(?:unwrap_or|orElse|getOrElse)\(|(?<=\) )\{)\s{0,40}${QUOTED}`,
    bar: LITERAL,
    takes: ['process.env.DB_PASSWORD ?? "«swordfish»"', 'os.getenv("API_KEY") or "«celadon»"'],
    leaves: ['process.env.DB_PASSWORD ?? ""', 'const label = token || "unknown";'],
  },
  {
    name: "argument after the name",
    pattern: after`["'](?<=\(\s{0,40}["'][\w.:-]{1,60}["']),\s{0,40}(?:default(?:Value)? ?[=:] ?)?${QUOTED}(?=,?\s{0,40}\))`,
    bar: LITERAL,
    takes: ['os.environ.get("SECRET_KEY", "«celadon»")', "define('DB_PASSWORD', '«swordfish»');"],
    leaves: ['pick("password", "email")', 'need("DB_PASSWORD", "DB_SECRET")', '["user", "password", "host"]'],
  },
  {
    name: "setter",
    pattern: after`\((?<=(?:\.|\b[sS]et|\b[wW]ith)\w{1,40}\()(?<!\b(?:[gG]et|has|read|find|fetch|load)\w{1,40}\()${QUOTED}(?=\))`,
    bar: SETTING,
    takes: ['source.setPassword("«swordfish»");'],
    leaves: ['vault.getPassword("shop")', 'lexer.expectToken("comma")'],
  },
  {
    name: "name and value as two fields",
    pattern: after`(?:(?:\\?["'])?:?[,\s{]{1,60}|</\w{1,20}>\s{0,60}|"[^<>\n]{0,60}>\s{0,60}(?=<value>))(?:(?:[tT]ype|[dD]escription|sensitive|NoEcho) {0,20}[=:][^\n]{1,200}\s{1,40}|"type": ?"\w{1,20}",\s{0,40}){0,3}(?:\\?["']|--|<|android:)?(?:(?:Parameter|default)?[vV]alue|[dD]efault|(?<=--)body)(?:\\?["'])?(?: {0,20}[:=] ?|>|(?<=--value|--body) )(?:${QUOTED}|([^\s"'<,}]{1,300})(?=[<,}]| --|(?<=Value=\S{1,300}) |${LINE_END}))`,
    bar: LITERAL,
    takes: [
      '{"name":"DB_PASSWORD","value":"«swordfish»"}',
      '<add key="DbPassword" value="«swordfish»"/>',
      "- name: DB_PASSWORD\r\n  value: «swordfish»",
      'variable "db_password" {\n  type = string\n  default = "«swordfish»"\n}',
    ],
    leaves: ['<input name="password" value="">', "- name: DB_PASSWORD\n  valueFrom:", '{"name":"TOKEN_TTL","value":"3600"}'],
  },
  {
    name: "declaration with a type",
    pattern: after`(?:\??: ?(?:[\w&[][\w&<>[\]|.?' ]{0,40}?|Annotated\[[^\n]{1,80}\])| (?:As )?[sS]tring| N?VARCHAR\(\w{1,4}\)| \{ get;[\w ;]{0,20}\}|\[\d{0,4}\]) ?=\s{0,40}(?:[\w:.]{1,30}\((?:default=)?)?${QUOTED}`,
    bar: LITERAL,
    takes: ['const apiKey: string = "«made-up-glaze»";', 'password: str = "«swordfish»"'],
    leaves: ["static NEXT_TOKEN: Cell<u64> = Cell::new(0);", 'token: Kind = "comma"'],
  },
  {
    name: "environment variable",
    pattern: after`(?<=\b[A-Z][A-Z\d_\\]{1,80})(?:=|: (?=[\w-]{1,300}${LINE_END})(?<=_\w{1,40}: )|(?<=\b(?:export|ENV|setx|setenv|define) \w{1,80}) (?:= )?)(?![=\x60])(?:${QUOTED}|["']?((?:[^\s"'\x60,;]|[,;](?!\w{1,30}=)){1,300}))`,
    bar: VARIABLE,
    takes: ["export KILN_PASSWORD=«%f(r;e&1'x» and more", "API_TOKEN=«celadon»", "ENV DB_PASSWORD «swordfish»"],
    leaves: ["PASSWORD=$(cat /run/secret) API_KEY=getKey()", "PASSWORD_FILE=/run/secrets/db CHARS_PER_TOKEN=4"],
  },
  {
    name: "string in code",
    pattern: after` {1,40}:?=\s{1,40}${QUOTED}`,
    bar: { ...LITERAL, token: Looks.phrase },
    takes: ['const secret = "«made-up-glaze-42»";'],
    leaves: ['const token = "comma";'],
  },
  {
    name: "quoted value",
    // In `"Password: " + typed + "!"`, the quote after the name closes a string.
    pattern: after`${IS}(?!["'\x60][\s+,;)]|(?<==)\x60)${QUOTED}`,
    bar: LITERAL,
    takes: ['{"apiKey": "«made-up-glaze»"}', 'openai_key = "«q7Zk2Wm9Xb4Tn8Rv»"', "- **Password:** `«swordfish»`"],
    leaves: ['{ token: "userMessageText" }', '"password": "Must be at least 12 characters"', 'cache_key = "q7Zk2Wm9Xb4Tn8Rv"'],
  },
  {
    name: "XML element",
    pattern: after`(?:"| \w{1,20}="[^"<>\n]{0,200}")?>(?<=<[\w:.-]{1,60}(?: \w{1,20}="[^"<>\n]{0,200}")?>)(?<!\b(?:class|id|for|href|type)="[^"]{0,200}">)\s{0,40}(?:<!\[CDATA\[)?([^\s<]{1,300}?)(?=(?:\]\]>)?\s{0,40}</)`,
    bar: SETTING,
    takes: ["<password>«swordfish»</password>"],
    leaves: ["<token>comma</token>"],
  },
  {
    name: "name and value as two elements",
    pattern: after`${WHOSE}:?(?:</(?:b|strong|code|p|span)>){0,3}:?</(?:t[dh]|dt|key)>\s{0,60}<(?:td|dd|string)\b[^<>]{0,200}>(?:\s{0,60}<\w[^<>]{0,200}>){0,3}\s{0,60}([^\s<]{1,300})(?=\s{0,60}</)`,
    bar: PROSE,
    takes: [
      "<tr><th>Password:</th>\n<td><code>«Tr0ub4dor3»</code></td></tr>",
      "<key>Password</key><string>«Tr0ub4dor3»</string>",
    ],
    leaves: ["<tr><td>password</td><td>string</td></tr>"],
  },
  {
    name: "list of values",
    pattern: after`${CLOSE} ?[:=](?: ?\[\s{0,40}${QUOTED}|${LIST_ITEM})`,
    next: after`["']?(?:,\s{0,40}${QUOTED}|${LIST_ITEM})`,
    bar: { ...NEARBY, credential: Looks.mixed },
    takes: ['"passwords": ["«Tr0ub4dor3»", "«hunter2!»"]', "api_keys:\n  - «q7Zk2Wm9Xb4Tn8Rv»\n  - «b4Tn8Rvq7Zk2Wm9X»"],
    leaves: ["secrets:\n  - api_key_v2", 'password: ["required", "min:8"]'],
  },
  {
    name: "connection string or option",
    pattern: after`=(?<!\([^()\n]{0,200}=)(?![=>]|${PROPERTY}|\w{1,40}(?:,\r?\n|\)))(?:\{([^\s{};]{1,100};[^\s{}]{0,100})\}|((?:[^\s"'\x60;,]|,(?!\w{1,30}=)){0,299}[^\s"'\x60;,.)\\]))`,
    bar: SETTING,
    takes: ["Server=db;Uid=ash;Pwd=«swordfish»;Database=shop", "mysql --password=«swordfish» shop"],
    leaves: ["connect(user=user, password=typed)", "max_tokens=4096"],
  },
  {
    name: "value on the next line",
    pattern: after`${CLOSE}(?: is)?:(?:\*\*| [|>]-?)?\s{1,40}(?<=\n[ \t]{0,40})(?:\x60{3}\w{0,10}\s{1,40})?\x60?([^\s"'\x60]{7,299}[^\s"'\x60:,;])\x60?${LINE_END}`,
    bar: { ...NEARBY, credential: Looks.mixed },
    takes: ["password: |\n  «Tr0ub4dor3»\nport: 5432"],
    leaves: ["password:\n  minLength8: true"],
  },
  {
    name: "label that gives one account's password",
    pattern: after`(?:(?<=_[A-Z]{2,20}|\b${ACCOUNT} password)|(?= is:| (?:\(|for )${ACCOUNT}\b))${LAST_ON_LINE}`,
    bar: SETTING,
    takes: ["The password is: «swordfish»", "Password (prod): «swordfish»", "wifi password: «sunflower»"],
    leaves: ["Admin password: rotated", "Password (optional): alphanumeric"],
  },
  {
    name: "setting or label that ends its line",
    pattern: after`(?<=(?:^|\n)[\s>*"'-]{0,40}[\w.\\-]{1,80})${LAST_ON_LINE}`,
    bar: LABEL,
    takes: ["db:\n  password: «sword_fish»\n  port: 5432", "password: «xkqzvbtm»"],
    leaves: [
      "password: bcrypt",
      "Password: obfuscated",
      "existingSecret: postgres-auth",
      "Password: at-least-12-characters",
      "password = user_input",
    ],
  },
  {
    name: "label or sentence",
    pattern: after`(?:${IS}|${CLOSE} (?:[-–—→]|->) )${WORD}`,
    bar: PROSE,
    takes: ["The password for staging is «hunter2!»", "user: ash, pass: «Tr0ub4dor3»", "client-key-data: «TFMwdExTMUNSVWRKVGlC»"],
    leaves: ["The token is ERC-20.", "Session token: JWT/RS256", "Reset the password: open Settings.", "Token: 2031-04-09"],
  },
  {
    name: "row of a table",
    pattern: after`${CLOSE}${WHOSE}:? {0,40}\|(?<=\|[^|\n]{1,80}\|) {0,40}\x60?([^\s|\x60]{1,300})\x60? {0,40}\|`,
    bar: PROSE,
    takes: ["| **Password** | `«Tr0ub4dor3»` |"],
    leaves: ["| password | string |", "| token | sha256-hashed |"],
  },
  {
    name: "option of a command",
    pattern: after` (?<=(?:\s--?|config(?:ure)? set )[\w.-]{1,60} )(?:${QUOTED}|(?!-|[a-z]{1,20}(?:[.,]| [a-z]))([^\s"'\x60]{1,300}))`,
    bar: SETTING,
    takes: ["deploy --token «q7Zk2Wm9Xb4T» --force", "login --password «swordfish» --user ash"],
    leaves: ["Use --password when asked, or --token <token>."],
  },
  {
    name: "string beside the name",
    pattern: after`(?:[({]|, | [=!]==? )${QUOTED}`,
    bar: NEARBY,
    takes: ['std::string password{"«Tr0ub4dor3»"};', 'if (password == "«hunter2!»")'],
    leaves: ['if (token == "utf8")', 'checkPassword("shop")'],
  },
  {
    name: "word after the name",
    pattern: after`(?:'s)?${CLOSE}[ \t](?:to )?(?![[(<\\-]|[a-z]{1,30}\W?\s)${WORD}`,
    bar: NEARBY,
    takes: ["login ash password «Tr0ub4dor3»", "I changed the password to «hunter2!»"],
    leaves: ["Fix reset password PROJ-1234 before Friday", "password policy=strict"],
  },
];

/** The name, with the word before it if that may be part of a label: "API key". */
const NAME = /(?<=(\b\w{1,20} (?:keys?|tokens?|secrets?|pass)|clé api|[\p{L}\w.\\-]{1,80}))/iuy;
const MAX_LIST_LENGTH = 1000;
/** Patterns read the first 300 characters of a value. */
const REST_OF_VALUE = /[^\s"'`]*/y;
const REST_AFTER_QUOTE = /(?:["'`]\w[^\s"'`]*){0,20}/y;

function reach(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** The secrets that are known by the name that they are given. */
export function* namedSecrets(text: string, nameEnds: readonly number[]): Generator<Span> {
  let covered = 0;
  for (const nameEnd of nameEnds) {
    if (nameEnd <= covered) continue;
    for (const [start, end] of secretsAfter(text, nameEnd)) {
      const rest = end - start >= 299 ? REST_OF_VALUE : /["'`]/.test(text.charAt(start - 1)) ? undefined : REST_AFTER_QUOTE;
      covered = end + ((rest && reach(rest, text, end)?.[0].length) ?? 0);
      yield [start, covered];
    }
  }
}

function secretsAfter(text: string, nameEnd: number): Span[] {
  const valueAt = (pattern: RegExp | undefined, from: number): Span | undefined => {
    const match = pattern && reach(pattern, text, from);
    return match ? valueSpan(match) : undefined;
  };
  for (const { pattern, next, bar } of NAMED_RULES) {
    const values: Span[] = [];
    for (let span = valueAt(pattern, nameEnd); span; span = values.length < MAX_LIST_LENGTH ? valueAt(next, span[1]) : undefined)
      values.push(span);
    if (values.length === 0) continue;
    const telling = tellingOf(reach(NAME, text, nameEnd)?.[1] ?? "");
    return values.filter((span) => telling && looksOf(text.slice(...span)) >= barFor(bar, telling));
  }
  return [];
}
