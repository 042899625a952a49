import { BrainError, inFile, messageOf } from "../../core/errors.ts";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { joinLines, oneLine } from "../../core/text.ts";
import { type Persona, parsePersona } from "../../core/work/persona.ts";
import { formatUsage, type Reply } from "../../core/work/run.ts";
import type { Home } from "../../store/home.ts";
import { listResources, readResource, resourcePath } from "../../store/resources.ts";
import { type Context, type Outcome, optionalHome } from "../context.ts";
import { workPrompt } from "./grounding.ts";
import type { Runner } from "./runner.ts";
import { backgroundTools, PERSONA_TOOLS } from "./tools.ts";

export function personaNames(home: Home | undefined): string[] {
  return listResources(home, "personas").flatMap((file) => /^(.+)\.md$/.exec(file)?.[1] ?? []);
}

/** A persona's name as its file spells it. `pm` is enough for `brain-pm`. */
export function findPersona(home: Home, typed: string): string {
  const names = personaNames(home);
  const wanted = typed.trim().toLowerCase();
  const [name] = [wanted, `brain-${wanted}`].flatMap((spelled) => names.filter((known) => known.toLowerCase() === spelled));
  if (name) return name;
  throw new BrainError(`There is no persona "${typed}". Use one of ${names.join(", ")}, or add it in ${OVERRIDES}/personas/.`);
}

function readPersona(home: Home | undefined, name: string): Persona {
  const path = `personas/${name}.md`;
  return inFile(resourcePath(home, path), () => parsePersona(name, readResource(home, path)));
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
  const allowed = backgroundTools();
  const tools = wanted.filter((tool) => allowed.includes(tool));
  const refused = wanted.filter((tool) => !allowed.includes(tool));
  const system = `You are ${name}.\n\n${voice}\n\n${workPrompt(home, "persona")}`;
  const reply = await runner.run({ name, system, prompt, tools, model, onStep });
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
