import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { JOB_GROUPS } from "../../operations/jobs/all.ts";
import { usageOf } from "../../operations/jobs/params.ts";

/** Every brain command that pi has, so that none can be forgotten here: jobs by their group, then the rest. */
export function helpText(pi: ExtensionAPI): string {
  const commands = pi.getCommands().filter(({ name, source }) => source === "extension" && /^brain(?::|$)/.test(name));
  const listed = new Set<string>();
  const groups = Object.entries(JOB_GROUPS).map(([heading, jobs]) => {
    const typed = jobs.filter(({ verb, only }) => verb && only !== "cli");
    for (const { verb } of typed) listed.add(`brain:${verb?.split(" ")[0]}`);
    const lines = typed.map((job) => {
      const params = Object.fromEntries(Object.entries(job.params).filter(([, { position, required }]) => position || required));
      return `/brain:${usageOf({ ...job, params })} — ${job.summary}`;
    });
    return [heading, ...lines];
  });
  const others = commands.filter(({ name }) => !listed.has(name)).map(({ name, description }) => `/${name} — ${description}`);
  return [...groups, ["In this session", ...others]]
    .filter((group) => group.length > 1)
    .map((group) => group.join("\n  "))
    .join("\n\n");
}
