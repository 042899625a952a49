export type Mode = "council" | "red_team" | "first_principles" | "be_creative";

/** Any of these phrases as whole words, in any script: "attack" is not in "attackable", nor "stuck" in "unstuck". */
function anyPhrase(phrases: string): RegExp {
  return new RegExp(String.raw`(?<![\p{L}\p{N}_])(?:${phrases.replaceAll(" ", String.raw`[\s-]+`)})(?![\p{L}\p{N}_])`, "iu");
}

/** Narrow on purpose: a wrong special mode is worse than the council. The first that matches wins. */
const ROUTES: readonly [Mode, RegExp][] = [
  [
    "red_team",
    anyPhrase(
      "security|(?:in)?secure|vulnerabilit(?:y|ies)|vulnerable|exploit(?:s|ed|able)?|attack(?:s|ed|ers?)?|threats?|" +
        "(?:sql|prompt|command|code) injection|xss|csrf|ssrf|cve|phishing|malicious|data breach(?:es)?|privilege escalation|pentest|penetration test(?:ing)?|red team",
    ),
  ],
  ["first_principles", anyPhrase("assumptions?|assum(?:e|es|ed|ing)|first principles?")],
  ["be_creative", anyPhrase("stuck|what if|out of ideas")],
];

export function chooseMode(question: string): Mode {
  return ROUTES.find(([, pattern]) => pattern.test(question))?.[0] ?? "council";
}

/** `red_team` → `prompts/think-red-team.md` */
export const scaffoldPath = (mode: Mode): string => `prompts/think-${mode.replaceAll("_", "-")}.md`;
