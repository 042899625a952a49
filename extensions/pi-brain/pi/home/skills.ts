import { loadSkillsFromDir, type Skill } from "@earendil-works/pi-coding-agent";
import { resourcePath } from "../../store/home/resources.ts";

/** The skills that the model may pick by itself. Commands start the others. */
const OFFERED_SKILLS = ["brain-explore", "brain-notes"];

let offered: Skill[] | undefined;

/**
 * Adds the package's skills to those that pi lists for the model, unless one has the name already.
 * Having pi discover them would load its YAML parser at every start, which is a third of all that this package costs then.
 */
export function withOfferedSkills(skills: readonly Skill[]): Skill[] {
  offered ??= OFFERED_SKILLS.flatMap(
    (name) => loadSkillsFromDir({ dir: resourcePath(undefined, `skills/${name}`), source: "path" }).skills,
  );
  return [...skills, ...offered.filter(({ name }) => !skills.some((skill) => skill.name === name))];
}
