export const DIMENSIONS = 384;
/** No part of a unit vector of this model is much over 0.3, so each fits a byte with an error that ranking cannot tell. */
const SCALE = 400;

/** The unit vector along the mean of a text's token vectors. */
export function meanOf(tokens: Float32Array): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  for (let start = 0; start < tokens.length; start += DIMENSIONS)
    for (let index = 0; index < DIMENSIONS; index++) sum[index] = (sum[index] ?? 0) + (tokens[start + index] ?? 0);
  const length = Math.hypot(...sum) || 1;
  return sum.map((part) => part / length);
}

export function toBytes(vector: Float32Array): Int8Array {
  return Int8Array.from(vector, (part) => Math.max(-127, Math.min(127, Math.round(part * SCALE))));
}

/** The cosine of a vector and each of the stored ones, which lie end to end. */
export function cosines(vector: Float32Array, stored: Int8Array): number[] {
  const results: number[] = [];
  for (let start = 0; start < stored.length; start += DIMENSIONS) {
    let sum = 0;
    for (let index = 0; index < DIMENSIONS; index++) sum += (vector[index] as number) * (stored[start + index] as number);
    results.push(sum / SCALE);
  }
  return results;
}

/** A file is as near as its nearest chunk, and a little as its first, which says what all of it is about. */
export function fileSimilarity(byChunk: readonly number[]): number {
  return (2 * Math.max(...byChunk) + (byChunk[0] ?? 0)) / 3;
}
