import { setFlagsFromString } from "node:v8";

/** V8 lets the old heap reach four times what is live and the young one 128 MB, and reading a large folder fills both. */
export async function withTightHeap<Result>(work: () => Promise<Result>): Promise<Result> {
  setFlagsFromString("--heap-growing-percent=30 --semi-space-growth-factor=1");
  try {
    return await work();
  } finally {
    setFlagsFromString("--heap-growing-percent=0 --semi-space-growth-factor=2");
  }
}
