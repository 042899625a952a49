#!/usr/bin/env node
import { load } from "./cli/load.mjs";

const words = process.argv.slice(2);
const verb = words.find((word, index) => /^[a-z][a-z-]{0,20}$/.test(word) && words[index - 1] !== "--home");
const { entries, keep } = await load(verb ?? "help");
await (await entries.command()).main(words);
// A word that is no verb leaves nothing behind.
if (process.exitCode !== 2) keep();
