import { type ExtensionContext, type ModelRegistry, ModelRuntime } from "@earendil-works/pi-coding-agent";

export type PiModel = NonNullable<ExtensionContext["model"]>;

const RELAY = "pi-brain-relay";

const NO_CREDENTIALS = {
  read: async () => undefined,
  list: async () => [],
  modify: async () => undefined,
  delete: async () => {},
};

/** What a child session needs to call one of the running pi's models. */
export interface Relay {
  model: PiModel;
  modelRuntime: ModelRuntime;
}

/**
 * A stand-in for a model, which hands each request to the running pi's registry.
 * Only that one knows `--api-key`, the logins, and the providers and routers of other extensions.
 */
export async function relayTo(registry: ModelRegistry, real: PiModel): Promise<Relay> {
  const model: PiModel = { ...real, provider: RELAY, api: RELAY };
  const modelRuntime = await ModelRuntime.create({ credentials: NO_CREDENTIALS, modelsPath: null, refreshOnCreate: false });
  modelRuntime.registerNativeProvider({
    id: RELAY,
    name: RELAY,
    auth: { apiKey: { name: RELAY, resolve: async () => ({ auth: {} }) } },
    getModels: () => [model],
    stream: (_standIn, context, options) => registry.stream(real, context, options),
    streamSimple: (_standIn, context, options) => registry.streamSimple(real, context, options),
  });
  return { model, modelRuntime };
}
