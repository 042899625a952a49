// Runs the tests that lean most on pi against an older one: npm run test:old-pi -- [version]
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

const version = process.argv[2] ?? "1.9.1";
const prefix = resolve(`node_modules/.cache/pi-${version}`);
const name = "@earendil-works/pi-coding-agent";
const run = (program, args, env) => execFileSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } });

run("npm", [
  "install",
  "--prefix",
  prefix,
  "--ignore-scripts",
  "--no-audit",
  "--no-fund",
  "--loglevel=error",
  `${name}@${version}`,
]);
// Before 1.11, pi finds a file by fewer spellings of its name, so one test has nothing to stop there.
const others = "^(?!.*every spelling of a path)";
run("vitest", ["run", "-t", others, "tests/session/daily", "tests/gates/home-gate", "tests/tasks/tasks"], {
  TEST_PI: `${prefix}/node_modules/${name}/dist/bundle/cli.js`,
});
