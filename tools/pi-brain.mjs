#!/usr/bin/env node
import { load } from "./cli/load.mjs";

const words = process.argv.slice(2);
const { entries, keep } = await load(words.find((word) => /^[a-z][a-z-]{0,20}$/.test(word)) ?? "help");
await (await entries.command()).main(words);
// A word that is no verb leaves nothing behind.
if (process.exitCode !== 2) keep();
