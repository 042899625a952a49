import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { late } from "../../core/late.ts";
import { messageText } from "../../core/models/pi-messages.ts";
import { oneLine } from "../../core/text.ts";
import { JOBS } from "../../operations/jobs/all.ts";
import { fitsHome, type Job, type Tool, toolAnnotations, toolDescription } from "../../operations/jobs/job.ts";
import { toolSchema } from "../../operations/jobs/schema.ts";
import { findPersonalHome, type Home } from "../../store/home/home.ts";
import { renderResult, singleLines } from "./output.ts";
import type { Session } from "./session.ts";

export function registerTools(session: Session): void {
  for (const job of JOBS) if (job.tool) registerTool(session, job, job.tool);
}

function registerTool(session: Session, job: Job, tool: Tool): void {
  session.pi.registerTool({
    name: tool.name,
    label: tool.name.replace("_", " "),
    description: toolDescription(job),
    parameters: toolSchema(job),
    defaultActive: tool.active === "always",
    annotations: toolAnnotations(tool),
    ...(tool.sequential && { executionMode: "sequential" }),
    async execute(_id, input, signal, onUpdate, ctx) {
      const progress = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: undefined });
      const homeFolder = tool.active === "with home" ? standIn(session, ctx)?.root : undefined;
      const context = await session.context(ctx, "model", { signal, progress, homeFolder });
      const { callTool } = await late(() => import("../../operations/jobs/tool-call.ts"));
      const outcome = await callTool(job, context, input);
      if (outcome.reloads) activateTools(session, session.home(ctx) !== undefined);
      if (!tool.readOnly) session.changed(ctx);
      // Details are stored in the session, and the data of a large home would swell it.
      return {
        content: [{ type: "text", text: outcome.text }],
        details: JSON.stringify(outcome.data).length < 20_000 ? outcome.data : undefined,
      };
    },
    renderCall(input, theme) {
      const values = Object.values(input ?? {}).filter((value) => typeof value === "string");
      return singleLines([
        `${theme.fg("toolTitle", theme.bold(tool.name.replace("_", " ")))} ${theme.fg("muted", oneLine(values.join(" · ").slice(0, 300)))}`,
      ]);
    },
    renderResult({ content }, { expanded }, theme, { isError, keyHint }) {
      return renderResult(messageText(content), expanded, isError, theme, keyHint("app.tools.expand", "to expand"));
    },
  });
}

/** Offers the model the tools that fit whether there is a home. Other extensions' tools stay as they are. */
export function activateTools({ pi }: Session, hasHome: boolean): void {
  const tools = JOBS.flatMap(({ tool }) => tool ?? []);
  const fitting = tools.filter((tool) => fitsHome(tool, hasHome)).map(({ name }) => name);
  const others = pi.getActiveTools().filter((name) => !tools.some((tool) => tool.name === name));
  pi.setActiveTools([...others, ...fitting]);
}

/** What the model needs to go on with a command that worked on the personal brain. */
const PERSONAL_TOOLS = new Map([
  ["ask", ["brain_ask"]],
  ["tend", ["brain_ask", "brain_tend", "brain_draft", "brain_propose", "brain_sync"]],
]);

/** With no team home those tools are off, and cost nothing, until a command needs them. */
export function offerPersonalTools(session: Session, ctx: ExtensionContext, command: string): void {
  const needed = PERSONAL_TOOLS.get(command);
  if (needed && standIn(session, ctx)) session.pi.setActiveTools([...new Set([...session.pi.getActiveTools(), ...needed])]);
}

/** The personal brain, where there is no team home. A pointer that leads nowhere still means that there is one. */
export function standIn(session: Session, { cwd }: ExtensionContext): Home | undefined {
  return session.findHome(cwd) ? undefined : findPersonalHome(process.env);
}
