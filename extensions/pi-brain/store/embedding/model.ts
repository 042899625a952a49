import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { readBytes } from "../disk/files.ts";

export const MODEL = {
  name: "Xenova/all-MiniLM-L6-v2",
  licence: "Apache-2.0",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  megabytes: 24,
  /** Each file's SHA-256. */
  files: {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  },
};

export const RUNTIME = {
  name: "onnxruntime-node",
  licence: "MIT",
  version: "1.31.1",
  megabytes: 116,
  platforms: ["linux/x64", "linux/arm64", "darwin/arm64", "win32/x64", "win32/arm64"],
  /** Each package's integrity, as npm checks it. The runtime's other dependencies serve only its install script. */
  packages: {
    "onnxruntime-node": "sha512-ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw==",
    "onnxruntime-common": "sha512-F+nnYNiQtmNJ95V6R/isBJqiVpdANCrsMEg1OaF+Bkbl3GAtzWLR7Ng17Ld0QtYtYJyotOHPJzOQn1Y6PLZjpg==",
  },
};

export const PLATFORM = `${process.platform}/${process.arch}`;

/** What an installation consists of, by path. It is written last, so a download that was cut short has none. */
export type Manifest = Record<string, { digest: string; modified: number }>;
export const MANIFEST = "installed.json";

/** The user's cache folder, which all of their homes share. */
export function userCache(): string {
  const { XDG_CACHE_HOME = "" } = process.env;
  return join(isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(homedir(), ".cache"), "pi-brain");
}

export function modelFolder(): string {
  return join(userCache(), `minilm-${MODEL.revision.slice(0, 8)}-onnx-${RUNTIME.version}-${PLATFORM.replace("/", "-")}`);
}

export const hasModel = (): boolean => existsSync(join(modelFolder(), MANIFEST));

/**
 * The first file that is not as it was installed. A damaged library could crash the process, so this comes before every load.
 * Only a file whose time has changed is read, unless `readsAll`.
 */
export function damagedFile(readsAll = false): string | undefined {
  const folder = modelFolder();
  let manifest: Manifest;
  try {
    manifest = JSON.parse(String(readBytes(join(folder, MANIFEST))));
    if (!Object.keys(MODEL.files).every((path) => manifest[path])) return MANIFEST;
  } catch {
    return MANIFEST;
  }
  return Object.entries(manifest).find(([path, { digest, modified }]) => {
    const file = join(folder, path);
    if (!readsAll && statSync(file, { throwIfNoEntry: false })?.mtimeMs === modified) return false;
    return digestOf(readBytes(file) ?? "") !== digest;
  })?.[0];
}
