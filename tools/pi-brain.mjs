#!/usr/bin/env node
import "./cli/typescript.mjs";

await (await import("./cli/main.ts")).main(process.argv.slice(2));
