import { afterAll } from "vitest";
import { enterSandbox } from "./sandbox.ts";

if (!process.getBuiltinModule?.("node:sqlite"))
  throw new Error(`The tests need Node 22.19 or later, not ${process.version}. Run them with \`npm test\`.`);

afterAll(enterSandbox());
