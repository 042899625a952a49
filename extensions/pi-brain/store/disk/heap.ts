import { setFlagsFromString } from "node:v8";

/** V8 lets the heap reach four times what is live, and reading a large folder makes enough garbage to fill that. */
export async function withTightHeap<Result>(work: () => Promise<Result>): Promise<Result> {
  setFlagsFromString("--heap-growing-percent=30");
  try {
    return await work();
  } finally {
    setFlagsFromString("--heap-growing-percent=0");
  }
}
