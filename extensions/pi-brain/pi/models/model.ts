import { type ExtensionContext, getAgentDir, getPackageDir, parseArgs } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../core/errors.ts";
import { failure } from "../../core/models/run.ts";
import type { Model } from "../../operations/context.ts";
import { piInPackage } from "../../store/models/headless-pi.ts";
import { requireCurrentPi } from "../session/host.ts";
import type { Session } from "../session/session.ts";
import { type Parent, runChild } from "./child.ts";
import { type PiModel, type Relay, relayTo } from "./relay.ts";

export const nameOf = ({ provider, id }: PiModel): string => `${provider}/${id}`;

/** The models of the running pi. pi does not shut down until this is closed. */
export function openModel(session: Session, ctx: ExtensionContext): Model {
  // Read now, because `ctx` must not be used once its session has ended.
  const { cwd, modelRegistry: registry, model: current } = ctx;
  const parent: Parent = { session, cwd, settings: session.pi.getSettings() };
  const isTrusted = ctx.isProjectTrusted();
  const relays = new Map<string, Promise<Relay>>();
  const pick = (wanted = ""): PiModel | undefined => {
    const isWanted = (model: PiModel): boolean =>
      [nameOf(model), model.id].some((name) => name.toLowerCase() === wanted.toLowerCase());
    const usable = current && registry.hasConfiguredAuth(current) ? [current] : [];
    return (wanted ? [...usable, ...registry.getAvailable()].find(isWanted) : undefined) ?? usable[0];
  };
  return {
    async choose(wanted) {
      const model = pick(wanted);
      return model && { name: nameOf(model), contextWindow: model.contextWindow };
    },
    async run(request, signal, onStep) {
      const model = pick(request.model);
      if (!model) return { ...failure("No model is set up."), exhausted: true };
      const name = nameOf(model);
      const relay = relays.get(name) ?? relayTo(registry, model);
      relays.set(name, relay);
      return relay
        .then(async (ready) => ({ ...(await runChild(parent, ready, request, signal, onStep)), model: name }))
        .catch((error) => ({ ...failure(messageOf(error)), model: name }));
    },
    command: () => [...(piInPackage(getPackageDir()) ?? [process.execPath]), ...inheritedOptions(isTrusted)],
    close: session.holdOpen(),
  };
}

/** The options that decide which models a pi has. Extensions can provide them. */
function inheritedOptions(isTrusted: boolean): string[] {
  requireCurrentPi();
  const { extensions = [], noExtensions, apiKey } = parseArgs(process.argv.slice(2));
  return [
    ...["--agent-dir", getAgentDir(), isTrusted ? "--approve" : "--no-approve"],
    ...extensions.flatMap((path) => ["-e", path]),
    ...(noExtensions ? ["--no-extensions"] : []),
    ...(apiKey ? ["--api-key", apiKey] : []),
  ];
}
