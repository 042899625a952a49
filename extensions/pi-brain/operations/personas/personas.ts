import { basename, join, parse } from "node:path";
import { BrainError, inFile, messageOf } from "../../core/errors.ts";
import { formatUsage, type Reply } from "../../core/models/run.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { type Persona, parsePersona } from "../../core/personas/persona.ts";
import { joinLines, oneLine } from "../../core/text.ts";
import { listNames, readText } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { PACKAGE_ROOT } from "../../store/home/resources.ts";
import { type Context, type Outcome, optionalHome } from "../context.ts";
import { workPrompt } from "../models/grounding.ts";
import type { Runner } from "../models/runner.ts";
import { BACKGROUND_TOOLS, PERSONA_TOOLS } from "../models/tools.ts";

const PERSONA_FILE = /^(?!\.|readme\.).+\.md$/i;

/** Each persona's file by its name. A home's overrides win over its own `personas/`, and that over the package's. */
function personaFiles(home: Home | undefined): Map<string, string> {
  const folders = [PACKAGE_ROOT, ...(home ? [home.root, join(home.root, OVERRIDES)] : [])].map((root) => join(root, "personas"));
  const files = folders.flatMap((folder) => listNames(folder).map((file) => join(folder, file)));
  return new Map(files.filter((file) => PERSONA_FILE.test(basename(file))).map((file) => [parse(file).name.toLowerCase(), file]));
}

export function personaNames(home: Home | undefined): string[] {
  return [...personaFiles(home).keys()].sort();
}

/** A persona's full name. `pm` is enough for `brain-pm`. */
export function findPersona(home: Home, typed: string): string {
  const names = personaNames(home);
  const wanted = typed.trim().toLowerCase();
  const name = [wanted, `brain-${wanted}`].find((spelled) => names.includes(spelled));
  if (name) return name;
  throw new BrainError(
    `There is no persona "${typed}". Use one of ${names.join(", ")}, or add ${OVERRIDES}/personas/${wanted}.md.`,
  );
}

function readPersona(home: Home | undefined, name: string): Persona {
  const file = personaFiles(home).get(name);
  const text = file && readText(file);
  if (!file || text === undefined)
    throw new BrainError(`The persona ${name} has no file any more. \`personas\` lists the others.`);
  return inFile(file, () => parsePersona(name, text));
}

export interface Opinion extends Reply {
  /** Where the persona did not get what its file asks for. */
  notes: string[];
}

/** Has a persona answer, with no tools but those of its own that background work may have. */
export async function consult(
  runner: Runner,
  home: Home,
  name: string,
  prompt: string,
  onStep: (step: string) => void,
): Promise<Opinion> {
  const { tools: wanted = PERSONA_TOOLS, model, voice } = readPersona(home, name);
  const tools = wanted.filter((tool) => BACKGROUND_TOOLS.includes(tool));
  const refused = wanted.filter((tool) => !BACKGROUND_TOOLS.includes(tool));
  const system = `You are ${name}.\n\n${voice}\n\n${workPrompt(home, "persona")}`;
  const reply = await runner.run({ name, system, prompt, tools, model, onStep, standsAlone: model !== undefined });
  const fellBack = model && reply.model && !reply.model.toLowerCase().includes(model.toLowerCase());
  const notes = [
    ...(fellBack ? [`${name}: the model ${model} is not available, so ${reply.model} answered.`] : []),
    ...(refused.length > 0 ? [`${name}: ran without ${refused.join(", ")}, which background work cannot use.`] : []),
  ];
  return { ...reply, notes };
}

/** The line under a model's text in an RFC. */
export function creditFor({ model, usage, error }: Reply): string {
  return `Written by ${model}: ${formatUsage(usage)}.${error ? ` Unfinished: ${error}` : ""}`;
}

export function listPersonas(context: Context): Outcome<{ personas: Omit<Persona, "voice">[] }> {
  const home = optionalHome(context);
  const personas: Omit<Persona, "voice">[] = [];
  const problems: string[] = [];
  for (const name of personaNames(home)) {
    try {
      const { description, model, tools = [...PERSONA_TOOLS] } = readPersona(home, name);
      personas.push({ name, description, model, tools });
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  const lines = personas.map(({ name, description }) => `- ${name}: ${oneLine(description)}`);
  return { text: joinLines(`Personas. Add or override one in ${OVERRIDES}/personas/.`, lines, problems), data: { personas } };
}
