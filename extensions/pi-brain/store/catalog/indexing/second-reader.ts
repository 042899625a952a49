import { join } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../../home/resources.ts";
import { type FileRows, type Given, type Rows, rowReader } from "./rows.ts";

/** Node cannot run TypeScript from under node_modules by itself, so the thread starts at a file that teaches it. */
const ENTRY = join(PACKAGE_ROOT, "tools/cli/second-reader.mjs");

interface Order {
  root: string;
  paths: readonly string[];
  given: Given | undefined;
  port: MessagePort;
}

type Delivery = { stamp: number; digest: string; rows: Rows } | undefined;

export interface SecondReader {
  /** The next of the paths, in their order, if it is ready. */
  take(): { file: FileRows | undefined } | undefined;
  stop(): void;
}

/** Reads files on another core. Nothing waits for it, so if it fails the caller only reads more of them itself. */
export function startSecondReader(root: string, paths: readonly string[], given?: Given): SecondReader {
  const { port1, port2: port } = new MessageChannel();
  const order: Order = { root, paths, given, port };
  const worker = new Worker(ENTRY, {
    workerData: order,
    transferList: [port],
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 24 },
  });
  worker.on("error", () => port1.close()).unref();
  return {
    take() {
      const received: { message: Delivery } | undefined = receiveMessageOnPort(port1);
      const sent = received?.message;
      return received && { file: sent && { ...sent, rows: () => sent.rows } };
    },
    stop() {
      port1.close();
      void worker.terminate();
    },
  };
}

/** The other thread's side. */
export function deliverRows({ root, paths, given, port }: Order): void {
  const readRows = rowReader(root, given);
  for (const path of paths) {
    const file = readRows(path);
    const delivery: Delivery = file && { ...file, rows: file.rows() };
    const terms = delivery?.rows.terms;
    // The body is a view of a larger buffer, all of which would be copied.
    if (terms) terms[3] = new Uint8Array(terms[3]);
    port.postMessage(delivery);
  }
}
