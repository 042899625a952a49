import { ARGUMENT, matchesIn, type Rule, valueSpan } from "./rule.ts";
import { Looks, looksOf, type Span } from "./values.ts";

interface ShapedRule extends Rule {
  /** The least that the value must look like. */
  bar: Looks;
  /** A quick search that spares most texts a slow pattern. */
  needs?: RegExp;
}

const shape = (source: TemplateStringsArray, ...parts: string[]): RegExp => new RegExp(String.raw(source, ...parts), "dg");

const KEY_START = "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----";
const keyEdge = (edge: string): string => `-----${edge} PRIVATE KEY-----`;
/** Markdown that a program wrote may escape the underscores. */
const PREFIX =
  "gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-(?:ant|proj|or)-|[sr]k_(?:live|test)_|whsec_|hf_(?=[a-zA-Z\\d]{30})|pypi-Ag|ya29\\.|GOCSPX-|hvs\\.".replaceAll(
    "_",
    String.raw`\\?_`,
  );
/** The rest of a command up to one of its options, also over continued lines. */
const OPTIONS = String.raw`(?: (?:[^\n|;&\x60]|\\\r?\n){0,200}?)?`;

/** The secrets that are known by their own form, or by the syntax around them. */
export const SHAPED_RULES: readonly ShapedRule[] = [
  {
    name: "password in a URL",
    pattern: shape`://(?:[^\s/:@]{0,200}:([^\s/]{1,300})|(?<=(?:sql|postgres|mongodb|srv|rediss?|amqps?)://)[\w.-]{0,100}:(?!\d{1,5}/)([^\s@]{1,300}))@(?=[\w[])`,
    bar: Looks.words,
    takes: ["postgres://ash:«p@ss:word»@db.example.com/shop", "postgres://ash:«pa/ss+word»@db.example.com/shop"],
    leaves: ["postgres://localhost:5432/shop?user=ash@example.com", "https://user:password@example.com"],
  },
  {
    name: "token as the user of a URL",
    pattern: shape`://([\w-]{20,300})(?::x-oauth-basic)?@`,
    bar: Looks.mixed,
    takes: ["https://«q7Zk2Wm9Xb4Tn8Rv3Lc6»@example.com/shop.git"],
    leaves: ["ssh://continuous-integration@example.com"],
  },
  {
    name: "password in a database's address",
    pattern: shape`@(?:(?=(?:tcp|unix)\(|\([\w.-]{1,100}:\d{1,5}\)/)(?<=(?<![^\s"'\x60=([/>])[\w.%$\{}-]{1,60}:((?!//)[^\s"'\x60]{1,100})@)|(?<=(?:sqlplus |oracle:thin:)\w{1,40}/([^\s/]{1,100})@))`,
    bar: Looks.words,
    takes: ["admin:«swordfish»@tcp(db)/shop", "sqlplus ash/«swordfish»@shop"],
    leaves: ["%s:%s@tcp(%s)/shop"],
  },
  {
    name: "signed link or webhook",
    pattern: shape`[?&](?:sig|[sS]ignature|[xX]-(?:[aA]mz|[gG]oog)-[sS]ignature|key|auth|jwt)=([\w%+/=.~-]{8,8000})|discord(?:app)?\.com/api/webhooks/\d{1,30}/([\w-]{20,8000})|telegram\.org/bot(\d{1,20}:[\w-]{20,8000})`,
    bar: Looks.random,
    takes: ["https://example.com/a?sig=«q7Zk2Wm9Xb4Tn8Rv»&page=2"],
    leaves: ["https://example.com/a?key=release-2031-04"],
  },
  {
    name: "Authorization header",
    pattern: shape`(?:Bearer|uthorization["']?[:,] ?["']?(?:Basic|[tT]oken|bearer|Api-?[kK]ey|Key|Bot|SSWS|OAuth)) ([\w.~+/=-]{11,8000}[\w=])|(?:"auth": ?"|\.dockerconfigjson: )([A-Za-z\d+/]{16,8000}={0,2})`,
    bar: Looks.mixed,
    takes: ["Authorization: Basic «YXNoOnN3b3JkZmlzaA==»", '{"auth": "«YXNoOnN3b3JkZmlzaA==»"}'],
    leaves: ["Bearer authentication is simple.", "Authorization: Bearer your-token-here"],
  },
  {
    name: "session cookie",
    pattern: shape`ookie: [^\n]{0,200}?(?:[sS]ession|SESSION|sid|SID|auth)\w{0,20}=([\w%+/=.~-]{16,8000})`,
    bar: Looks.mixed,
    takes: ["Cookie: theme=dark; sessionid=«q7Zk2Wm9Xb4Tn8Rv»"],
    leaves: ["Cookie: sessionid=the-session-goes-here"],
  },
  {
    name: "password option of a known command",
    needs: / -[pPawU]|htpasswd|user:|SecureString/,
    pattern: shape`(?:(?:sshpass|(?:docker|podman|nerdctl|registry|skopeo|buildah|oras|auth|az|oc|cf) {1,8}login|mongo(?:sh|dump|restore)?)${OPTIONS} -p(?:=| {0,8})|(?:mysql(?:dump|admin)?|mariadb)${OPTIONS} -p|redis-cli${OPTIONS} -a |(?:sqlcmd|bcp|zip|mosquitto_[ps]ub)${OPTIONS} -P ?|smbclient${OPTIONS} -U ?\w{1,60}%|net use [^\n]{1,200}/user:[\w\\.@-]{1,100} |ldap[a-z]{3,6}${OPTIONS} -w | -pass(?:in|out)? pass:|htpasswd -\w{0,3}b\w{0,3} \S{1,200} \S{1,100} |ConvertTo-SecureString (?:-String )?)(?<!sshpass -[ef].{0,200}|sshpass -p.{1,200} -p.?)${ARGUMENT}`,
    bar: Looks.words,
    takes: [
      "docker login -u ash -p «swordfish» example.com",
      "sshpass -p '«swordfish»' ssh -p 2222 kiln",
      "mysql -u ash -p«swordfish»",
    ],
    leaves: ["mysql -p shop", "docker run -p 8080:80 shop", 'docker login -p "$TOKEN"'],
  },
  {
    name: "password piped to a login",
    pattern: shape`echo (?:-n )?(?:["']?\w{1,40}:([^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd|${ARGUMENT} ?\| ?[^\n|]{1,200}(?:--password-stdin|--with-token|sudo -S))`,
    bar: Looks.words,
    takes: ["echo «swordfish» | docker login -u ash --password-stdin"],
    leaves: ["echo $TOKEN | docker login -u ash --password-stdin"],
  },
  {
    name: "user and password as a pair",
    pattern: shape`(?:curl${OPTIONS} (?:-u ?|--user )|_AUTH=)["']?[^\s:"']{1,100}:(?!//)([^\s"'\x60]{1,200})|(?:auth=|BasicAuth|Credential)\(["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})["']\)`,
    bar: Looks.words,
    takes: ["curl -s -u ash:«swordfish» https://example.com", 'get(url, auth=("ash", "«swordfish»"))'],
    leaves: ["curl -u user:password https://example.com"],
  },
  {
    name: "password after the user, in a call or a .pgpass line",
    needs: /["'], ?["']|:5432:/,
    pattern: shape`(?:[lL]ogin\(|(?:getConnection|mysqli?_connect|mysqli|PDO)\([^,\n]{1,200}, ?)["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})["']|:5432:[\w*-]{1,63}:[\w*-]{1,63}:(\S{1,200})`,
    bar: Looks.phrase,
    takes: ['smtp.login("ash", "«Tr0ub4dor3»")', "db.example.com:5432:shop:ash:«Tr0ub4dor3»"],
    leaves: ['login("user", "password")'],
  },
  {
    name: "sentence that names the password last",
    pattern: shape` password\b(?<=(?:^|[\s"'\x60])([^\s"'\x60]{6,100})["'\x60]? (?:as|is) (?:the|your|my|our)(?: \w{1,20})? password)`,
    bar: Looks.mixed,
    takes: ["Use `«Tr0ub4dor3»` as the admin password."],
    leaves: ["Use the token as the password."],
  },
  {
    name: "login as people jot it down",
    pattern: shape`(?:[lL]ogin|[cC]redentials|[cC]reds):(?:\*\*)? \x60?[\w.@-]{1,60}\x60?(?: / |[:/])\x60?([^\s\x60/]{5,100}[^\s\x60/.,)])(?=[\x60.,)]?(?:\s|$))`,
    bar: Looks.mixed,
    takes: ["Login: ash / «Tr0ub4dor3»"],
    leaves: ["Login: Google / GitHub", "Login: https://example.com"],
  },
  {
    name: "value before its name",
    pattern: shape`value(?:="([^"\n]{1,300})" (?:key|name)=|": ?"([^"\n]{1,300})",\s{0,40}"(?:key|name)": ?)"[\w.:-]{0,60}(?:[pP]assword|PASSWORD|ApiKey|API_KEY|_SECRET|_TOKEN)"|- value: ["']?([^\s"']{1,300})["']?\r?\n {1,40}name: \w{0,60}(?:PASSWORD|API_KEY|_SECRET|_TOKEN)\b`,
    bar: Looks.words,
    takes: ['<add value="«swordfish»" key="DbPassword"/>'],
    leaves: ['<input value="" name="password">'],
  },
  {
    name: "password in SQL",
    pattern: shape` '(?<=(?:PASSWORD|IDENTIFIED(?: WITH \w{1,30})? BY|(?:with|encrypted) password|identified by) ')([^'\n]{3,300})'|IDENTIFIED BY "?(?!')([^\s";]{3,300})`,
    bar: Looks.words,
    takes: ["CREATE USER ash WITH PASSWORD '«swordfish»';"],
    leaves: ["CREATE USER ash WITH PASSWORD 'password';"],
  },
  {
    name: "JSON web token",
    pattern: shape`(?<![\w-])(eyJ[\w-]{8,8000}\.eyJ[\w-]{8,8000}\.[\w-]{8,8000})`,
    bar: Looks.mixed,
    takes: ["Use «eyJq7Zk2Wm9X.eyJb4Tn8Rv3L.c6Hd5Pf1Gs» here"],
    leaves: ["A token starts with eyJhbGciOi and has three parts."],
  },
  {
    // secretlint knows more providers, but lets a token through that was cut short or is of a newer length.
    name: "token with a provider's prefix",
    pattern: shape`\b((?:${PREFIX})(?![xX_-]{12}|your)(?:[\w-]|\\_){16,4000}|(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,8000}|sk-[a-zA-Z\d]{20,8000})`,
    bar: Looks.harmless,
    takes: ["Use «ghp_q7Zk2Wm9Xb4Tn8Rv» here"],
    leaves: ["Use ghp_xxxxxxxxxxxxxxxxxxxx here"],
  },
  {
    name: "private key, whole or cut short",
    pattern: shape`${KEY_START}(?:(?:\s|\\n){0,40}(?=[\w+/>#*])((?:[^-]|-(?!----)){1,16000}?)(?:\r?\n[ \t]{0,40}|\\n| )?-----END|(?:\s|\\n){1,40}((?:[\w+/=]{16,4000}(?:\s|\\n){1,40}(?=[\w+/=]{16})){0,400}[\w+/=]{16,8000}))`,
    bar: Looks.harmless,
    takes: [`${keyEdge("BEGIN")}\n«q7Zk2Wm9Xb4Tn8Rv»\n${keyEdge("END")}`],
    leaves: [`A key file starts with ${keyEdge("BEGIN")} and has many lines.`],
  },
];

export function* shapedSecrets(text: string): Generator<Span> {
  for (const { pattern, bar, needs } of SHAPED_RULES) {
    if (needs && !needs.test(text)) continue;
    for (const match of matchesIn(text, pattern)) {
      const span = valueSpan(match);
      if (span && looksOf(text.slice(...span)) >= bar) yield span;
    }
  }
}
