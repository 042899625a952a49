import { isExportedRuleFile } from "../instructions/format.ts";

const RULE_FILE =
  /(?:^|\/)(?:AGENTS\.md|CLAUDE\.md|\.cursorrules|\.(?:cursor|claude)\/rules\/.+\.mdc?|\.github\/(?:copilot-instructions|instructions\/.+)\.md)$/i;

/** Whether a file of a repository holds the team's instructions for coding agents. */
export function isRuleFile(path: string): boolean {
  return RULE_FILE.test(path) && !isExportedRuleFile(path);
}
