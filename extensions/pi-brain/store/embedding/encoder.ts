import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type * as Tokenizers from "@huggingface/tokenizers";
import { meanOf } from "../../core/embedding/vectors.ts";
import { BrainError, messageOf } from "../../core/errors.ts";
import { onDemand } from "../../core/on-demand.ts";
import { oneLine } from "../../core/text.ts";
import { damagedFile, modelFolder, RUNTIME } from "./model.ts";

/** The model was trained on no more, so the rest of a longer text is left out. */
const MAX_TOKENS = 256;
const MAX_CHARACTERS = 2000;
/** The model is so small that more threads only wait for each other. */
const MAX_THREADS = 4;

const tokenizers = onDemand<typeof Tokenizers>("@huggingface/tokenizers");

/** The little of onnxruntime that is used. It is no dependency, so its own types are not at hand. */
interface Runtime {
  Tensor: new (type: "int64", data: BigInt64Array, dimensions: number[]) => object;
  InferenceSession: {
    create(
      file: string,
      options: object,
    ): Promise<{
      run(inputs: Record<string, object>): Promise<{ last_hidden_state: { data: Float32Array } }>;
    }>;
  };
}

export type Encoder = (text: string) => Promise<Float32Array>;

/** Loads the installed model, or fails with the cause. */
export async function loadEncoder(cores: "one core" | "all cores"): Promise<Encoder> {
  const folder = modelFolder();
  assertWhole();
  // Unless this is set before it loads, the runtime reports on its use to its maker.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    const { Tensor, InferenceSession }: Runtime = createRequire(join(folder, "package.json"))(RUNTIME.name);
    const session = await InferenceSession.create(join(folder, "onnx/model_quantized.onnx"), {
      intraOpNumThreads: cores === "one core" ? 1 : Math.min(MAX_THREADS, availableParallelism()),
      logSeverityLevel: 3,
    });
    const tokenizer = new (tokenizers().Tokenizer)(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")), {});
    // One text at a time: a batch is slower for its padding, and its texts would shift each other's 8-bit scale.
    return async (text) => {
      const all: number[] = tokenizer.encode(text.slice(0, MAX_CHARACTERS)).ids;
      const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
      const tensor = (of: (id: number) => bigint): object => new Tensor("int64", BigInt64Array.from(ids, of), [1, ids.length]);
      const outputs = await session.run({
        input_ids: tensor(BigInt),
        attention_mask: tensor(() => 1n),
        token_type_ids: tensor(() => 0n),
      });
      return meanOf(outputs.last_hidden_state.data);
    };
  } catch (error) {
    throw new BrainError(`${RUNTIME.name} does not load here (${oneLine(messageOf(error)).slice(0, 300)})`);
  }
}

let loaded: { folder: string; encoder: Promise<Encoder> } | undefined;

/** One encoder for all the questions of a process. A load that failed is tried again next time, since `embed` may have mended it. */
export function sharedEncoder(): Promise<Encoder> {
  if (loaded?.folder !== modelFolder()) {
    loaded = { folder: modelFolder(), encoder: loadEncoder("one core") };
    loaded.encoder.catch(() => {
      loaded = undefined;
    });
  }
  return loaded.encoder;
}

/** Fails with the cause if the model cannot be used, also when this process loaded it before the damage. */
export async function checkEncoder(): Promise<void> {
  assertWhole();
  await sharedEncoder();
}

function assertWhole(): void {
  const damaged = damagedFile();
  if (damaged) throw new BrainError(`the download is damaged (${join(modelFolder(), damaged)})`);
}
