import { check } from "../../extensions/pi-brain/operations/reports/check.ts";
import { constraint, makeProject } from "../support/home.ts";

export const RULE = "wiki/shop/constraints/rule.md";
export const QUIET = { "brain.config.yml": "org: Kilnworks\napprovals: required\nintent_first: false\nactive_repos: [shop]\n" };

export const places = (problems) => problems.map(({ path, line }) => `${path}:${line}`);

/** `check` in this process, which is many times as quick as the CLI. */
export async function checkIn(folder, input = {}, more = {}) {
  const { text, data, exitCode = 0 } = await check(folder.context(more), input);
  return { text, code: exitCode, ...data };
}

/** One project for a whole table. `attempt` sets the rule, makes a change, checks it and takes it back. */
export async function sharedProject(code = {}) {
  const { home, repository } = await makeProject({}, code);
  const attempt = async (fields, files, input = {}) => {
    home.write({ [RULE]: typeof fields === "string" || Buffer.isBuffer(fields) ? fields : constraint("The rule", fields) });
    if (typeof files === "function") files(repository);
    else repository.write(files);
    try {
      return await checkIn(repository, input);
    } finally {
      repository.git("reset", "-q", "--hard");
      repository.git("clean", "-qfd");
    }
  };
  return { home, repository, attempt };
}

/** A constraint with its header as someone typed it. */
export const typed = (header, status = "draft") =>
  `---\nkind: constraint\nstatus: ${status}\nconfidence: medium\n${header}\n---\n\n# The rule\n\n## Statement\n\nIt holds.\n`;
