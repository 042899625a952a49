import { join } from "node:path";
import { dump } from "js-yaml";
import { readBlocks } from "../../extensions/pi-brain/core/intent/blocks.ts";
import { checkoutOf } from "../../extensions/pi-brain/core/intent/checkout.ts";
import { planPatch } from "../../extensions/pi-brain/core/intent/patch/plan.ts";
import { selectIntent } from "../../extensions/pi-brain/core/intent/select.ts";
import { TARGETS } from "../../extensions/pi-brain/core/intent/targets.ts";
import { globMatcher } from "../../extensions/pi-brain/core/rules/globs.ts";
import { openCheckout } from "../../extensions/pi-brain/store/intent/checkout.ts";
import { approved, Folder, PACKAGE } from "../support/home.ts";

export const PAGE = "wiki/shop/adrs/cart.md";

export const block = (type, name, data) =>
  `\`\`\`intent:${type}:${name}\n${typeof data === "string" ? data : dump(data)}\`\`\`\n`;

/** `{ id: "string", "note?": "string" }` as a list of fields. */
export const fields = (types) =>
  Object.entries(types).map(([key, type]) => ({
    name: key.replace(/\?$/, ""),
    type,
    ...(key.endsWith("?") && { optional: true }),
  }));

export const model = (name, types) => block("data_model", name.toLowerCase(), { name, fields: fields(types) });

/** An approved ADR that holds these blocks. */
export const adr = (blocks, header = {}) =>
  approved("The cart", `## Decision\n\nIt is so.\n\n${[blocks].flat().join("\n")}`, header);

export function intentOf(blocks) {
  const read = readBlocks(PAGE, [blocks].flat().join("\n"));
  const [fault] = read.flatMap(({ faults }) => faults);
  if (fault) throw new Error(fault.message);
  return selectIntent("shop", [{ path: PAGE, blocks: read, outranks: new Set() }]).intent;
}

const installed = openCheckout(join(PACKAGE, "templates"), () => true);

/** Files held in memory. If they have `node_modules: true`, they can import this package's own dependencies. */
export function checkoutWith({ node_modules: hasPackages, ...files }) {
  const all = checkoutOf(new Map(Object.entries(files)));
  const checkout = { ...all, paths: all.paths.filter((path) => !path.startsWith("node_modules/")) };
  const disk = Object.assign(installed.disk, { directoryExists: () => true });
  return hasPackages ? { ...checkout, root: installed.root, disk } : checkout;
}

/** Compares files held in memory: `{ drift, unchecked }` as `kind Name.field` lines, the findings, and `patch()`. */
export function compare(target, blocks, files, globs = undefined, onlyFile = undefined) {
  const checkout = checkoutWith(files);
  const subject = { intent: intentOf(blocks), checkout, areaOf: () => globs && { globs, covers: globMatcher(globs) }, onlyFile };
  const findings = TARGETS[target].compare(subject);
  const label = ({ name, field }) => (field === null ? name : `${name}.${field}`);
  return {
    findings,
    drift: findings.drift.map((found) => `${found.kind} ${label(found)}`),
    unchecked: findings.unchecked.map(label),
    patch() {
      const { edits, remaining } = planPatch(subject, TARGETS[target], findings, () => true);
      return { files: { ...files, ...Object.fromEntries(edits.map(({ path, after }) => [path, after])) }, remaining };
    },
  };
}

/** What the real compiler says of these files, in strict mode: "" if they compile. */
export function compile(files) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "es2022",
    module: "preserve",
    skipLibCheck: true,
    types: [],
    paths: { vitest: [join(PACKAGE, "node_modules/vitest/dist/index.d.ts")] },
  };
  const folder = new Folder().write({ ...files, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const { code, all } = folder.run(process.execPath, [join(PACKAGE, "node_modules/typescript/bin/tsc")]);
  return code === 0 ? "" : all || "tsc failed";
}
