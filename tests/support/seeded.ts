import * as fc from "fast-check";

/** `FAULT_RUNS=200 npm test` runs the seeded tests for longer, and `FAULT_SEED` on other inputs. */
export const runs = (quick) => Math.max(quick, Number(process.env.FAULT_RUNS ?? 0));
export const SEED = Number(process.env.FAULT_SEED ?? 20_310_409);

export const check = (property, quick = 200) => fc.assert(property, { seed: SEED, numRuns: runs(quick) });
export const samples = (arbitrary, amount) => fc.sample(arbitrary, { seed: SEED, numRuns: amount });

/** Text made of these pieces and of any characters. */
export const soup = (...pieces) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 4 }, fc.string({ unit: "grapheme", maxLength: 5 })), {
      maxLength: 40,
      size: "max",
    })
    .map((parts) => parts.join(""));
