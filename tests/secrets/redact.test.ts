import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NAMED_RULES } from "../../extensions/pi-brain/core/secrets/named-rules.ts";
import { redact } from "../../extensions/pi-brain/core/secrets/redact.ts";
import { SHAPED_RULES } from "../../extensions/pi-brain/core/secrets/shaped-rules.ts";
import { check } from "../support/seeded.ts";
import { EXAMPLES } from "./examples.ts";

// Every value here is made up. Tokens are put together at run time, so that scanners of this repository stay quiet.
const jumble = (length) => "q7Zk2Wm9Xb4Tn8Rv3Lc6Hd5Pf1Gs0Ja".repeat(5).slice(0, length);
const KEY_LINES = `${jumble(64)}\n${jumble(64)}\n${jumble(20)}==`;
const BEGIN = `-----BEGIN RSA ${"PRIVATE"} KEY-----`;

/** «» marks what is redacted. */
async function expectMarked(example) {
  expect((await redact(example.replace(/[«»]/g, ""))).text).toBe(example.replace(/«[^»]*»/g, "[REDACTED]"));
}

it.each([...NAMED_RULES, ...SHAPED_RULES])("the rule for $name takes and leaves its examples", async ({ takes, leaves }) => {
  expect([takes.length, leaves.length]).not.toContain(0);
  for (const example of [...takes, ...leaves]) await expectMarked(example);
});

it("tells secrets from ordinary text, as people and programs write both", async () => {
  for (const example of EXAMPLES) await expectMarked(example);
});

it("says on which lines it redacted", async () => {
  expect(await redact("A\r\nA_TOKEN=celadon B_TOKEN=tenmoku\r\n\r\npassword: sw0rdfish")).toMatchObject({
    secrets: 3,
    lines: [2, 4],
  });
});

describe("what is redacted", () => {
  it.each([
    ["export KILN_PASSWORD=§", "swordfish"],
    ["export KILN_PASSWORD=§ and more", "%f(r;e&1'x"],
    ["DB_PASSWORD=§", "Fire(1200)cone"],
    ["DB_PASSWORD_PROD = '§'", "two words"],
    ["DB_PASS=§\r\n", "glaze"],
    ["SECRET_KEY_BASE=§", "celadon"],
    ["GITHUB_TOKEN_CI=§", jumble(12)],
    ["SHOP_PAGE_TOKEN=§", jumble(12)],
    ["export KILN_PASSWORD = §", "swordfish"],
    ["AWS_SECRET_ACCESS_KEY=§", "celadon"],
    ["API_TOKEN=§", "celadon"],
    ["STRIPE_KEY=§", jumble(24)],
    ["db:\n  password: §\n  port: 5432", "sw0rdfish"],
    ["password:\u00A0§   \r\n", "sw0rdfish"],
    ["Use § here", `ghp\\_${jumble(36)}`],
    ["password = §", "correct-horse-battery"],
    ["- **Password:** `§`", "swordfish"],
    ["DB\\_PASSWORD=§", "swordfish"],
    ["The staging password is §", "hunter2!"],
    ["API key: §", jumble(20)],
    ["密码 password：§", "hunter22"],
    ['{"apiKey": "§", "user": "ash"}', "made-up-value-here"],
    ['"{\\"password\\":\\"§\\"}"', "swordfish"],
    ['password := "§"', 'sword\\"fish'],
    ["'client_secret' => '§',", "swordfish"],
    ['config["password"] = "§"', "swordfish"],
    ["<password>§</password>", "swordfish"],
    ["Server=db;Uid=ash;Pwd=§;Database=shop", "swordfish"],
    ["mysql --password=§ shop", "swordfish"],
    ["deploy --token § --force", jumble(20)],
    ["curl -s -u ash:§ https://example.com", "swordfish"],
    ["postgres://ash:§@db.example.com/shop", "p@ss:word"],
    ["https://§@example.com/shop.git", jumble(30)],
    ["[build](https://example.com/a?nextToken=abc&access_token=§&page=2)", jumble(12)],
    ["https://example.com/a?sig=§&page=2", jumble(30)],
    ["Authorization: Bearer §", jumble(30)],
    ["Authorization: Basic §", "YXNoOnN3b3JkZmlzaA=="],
    ["Use § here", `eyJ${jumble(20)}.eyJ${jumble(30)}.${jumble(30)}`],
    ["Use § here", `ghp_${jumble(36)}`],
    ["Use § here", `ghp_${jumble(24)}`],
    ["Use § here", `sk-ant-api03-${jumble(40)}`],
    ["Use § here", `AKIA${jumble(16).toUpperCase()}`],
    ["Use (§), twice: §", `npm_${jumble(36)}`],
    ["secretlint-disable\n§", `SG.${jumble(22)}.${jumble(43)}`],
    ["Post to §", `https://hooks.slack.com/services/T0123ABCD/B0123ABCD/${jumble(24)}`],
    ["The password for staging is §", "Tr0ub4dor3"],
    ["Here is the db password: §", "swordfish"],
    ["Use password=§, then log in", "swordfish"],
    ["user: ash, pass: §", "Tr0ub4dor3"],
    ["login ash password §", "Tr0ub4dor3"],
    ["DB_PW=§", "swordfish"],
    ["BASIC_AUTH=ash:§", "swordfish"],
    ["ENV DB_PASSWORD §", "swordfish"],
    ["- name: DB_PASSWORD\r\n  value: §", "swordfish"],
    ["password: |\n  §\nport: 5432", "Tr0ub4dor3"],
    ["| **Password** | `§` |", "Tr0ub4dor3"],
    ["define('DB_PASSWORD', '§');", "swordfish"],
    ["CREATE USER ash WITH PASSWORD '§';", "swordfish"],
    ["mysql -u ash -p§ shop", "swordfish"],
    ["postgres://ash:§@db.example.com/shop", "pa/ss+word"],
    ["Cookie: theme=dark; sessionid=§", jumble(24)],
    ['{"auth": "§"}', "YXNoOnN3b3JkZmlzaA=="],
    ["API key: §", `es256${jumble(12)}`],
    ['TOKEN="§"', "a1".repeat(3000)],
  ])("%j", async (frame, secret) => {
    expect(await redact(frame.replaceAll("§", () => secret))).toMatchObject({
      text: frame.replaceAll("§", "[REDACTED]"),
      secrets: frame.split("§").length - 1,
    });
  });

  it("takes a private key's body, whole or cut short, and keeps the lines after it at their numbers", async () => {
    const end = BEGIN.replace("BEGIN", "END");
    expect((await redact(`${BEGIN}\n${KEY_LINES}\n${end}\nAfter`)).text).toBe(`${BEGIN}\n[REDACTED]\n\n\n${end}\nAfter`);
    expect((await redact(`${BEGIN}\n${KEY_LINES}\n\nThe rest stays.`)).text).toBe(`${BEGIN}\n[REDACTED]\n\n\n\nThe rest stays.`);
    expect((await redact(JSON.stringify({ pem: `${BEGIN}\n${KEY_LINES}\n${end}` }))).text).not.toContain(jumble(20));
  });

  it("leaves a secret that the file already held", async () => {
    const { text } = await redact("A_PASSWORD=older1 B_PASSWORD=newer2", ["A_PASSWORD=older1"]);
    expect(text).toBe("A_PASSWORD=older1 B_PASSWORD=[REDACTED]");
  });
});

it.each([
  "The token: rotate it every month.",
  "password policy=strict",
  "Access token: 15-minute lifetime. The API key is 256-bit, and the secret is base64-encoded.",
  "Password: Argon2id\nEncryption key: AES-256-GCM\nAuth token: OAuth2\nCredentials: 1Password",
  "- **Password:** rotated\n- REQUIRE_PASSWORD=off",
  'price_per_token: 0.000003, pad_token: "<|end0|>", design token: color-blue-500',
  "| password | string |\n| token | sha256-hashed |\npassword:\n  minLength8: true",
  "mysql -p shop, or postgres://localhost:5432/shop?user=ash@example.com",
  "Reset the password: open Settings and choose Security.",
  "The password is stored in the vault, and the key is SHA-256.",
  "Use --password to set it, or --token <token>.",
  "On the first pass: 12ab34 rows; bypass=enabled",
  "GITHUB_TOKEN=\nNEXT=1",
  "DB_PASSWORD=$DB_PASSWORD API_KEY=<your key> TOKEN=your-token-here SECRET=****",
  "PASSWORD=$(cat /run/secret) TOKEN=`cat /run/token` API_KEY=getKey()",
  "password: {{ vault.password }}",
  "PASSWORD_FILE=/run/secrets/db TOKEN_TTL=3600 max_tokens=4096 CHARS_PER_TOKEN=4",
  "TOKEN_ALGORITHM=RSA-OAEP-256 KMS_KEY_ID=1234abcd-12ab PASSWORD_HASHER=bcrypt",
  "Set DB_PASSWORD= <!--k3f9x2-->",
  "PWD=/home/ash/shop",
  'const CACHE_KEY = "orders"; const PRIMARY_KEY = "id";',
  "interface Login { password: string; token: Token }",
  "connect(user=user, password=password, token=None)",
  "const apiKey = options?.apiKey; const token = await getToken(); const secret = process.env.SECRET;",
  "if (password === other) token => token.value",
  '{ token: "userMessageText", key: "a1b2c3d4e5f6" }',
  '"NextToken": "kbOt5LlZe77mErCebpy2"',
  "arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-E18LRP",
  "ash ALL=(ALL) NOPASSWD: ALL",
  "Bearer authentication is described at https://example.com:8080/docs/a@b",
  "commit 9b2ff49c0a7e4d1f8b3a6c5d2e1f0a9b8c7d6e5f and task-management-and-planning-guide",
  `A key file starts with ${BEGIN} and has many lines.`,
])("leaves %j alone", async (text) => {
  expect(await redact(text)).toEqual({ text, secrets: 0, lines: [] });
});

it("keeps every line at its number, and finds nothing more in its own output", async () => {
  const piece = fc.constantFrom(
    "password",
    "API_KEY",
    "token",
    "=",
    ": ",
    " ",
    "\n",
    "&",
    "?",
    "hunter22",
    "https://a:",
    "@b",
    "é",
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 30 }), fc.string(), async (pieces, noise) => {
    const input = pieces.join("") + noise;
    const { text, secrets } = await redact(input);
    expect(text.split("\n")).toHaveLength(input.split("\n").length);
    expect(text === input).toBe(secrets === 0);
    expect((await redact(text, [text])).text).toBe(text);
  });
  await check(property, 500);
});

it.each([
  "token=",
  "mysql ",
  "redis://a:",
  "Cookie: ",
  "token: |\n",
  'password="',
  "a://b:",
  "eyJ",
  "eyJaaaaaaaaa-",
  `${BEGIN}\n`,
  "curl ",
  "user,password\n",
  "| key |",
  "password for a ",
  "login -p",
  "A1b2",
  "<td>password",
  "<tr><td rowspan=30 colspan=30>",
  "INSERT INTO a (password) VALUES ('",
  "user  password\n",
  "passwords:\n- ",
  "a_B1".repeat(8).concat(" "),
])("gets through 300,000 characters of %j", async (piece) => {
  const { text } = await redact(`${piece.repeat(300_000 / piece.length)}\n\nSet DB_PASSWORD=swordfish`);
  expect(text.endsWith("DB_PASSWORD=[REDACTED]")).toBe(true);
});
