import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { scannerOf, sieveFor, termsOf, wordsOf } from "../../extensions/pi-brain/core/search/terms.ts";
import { PACKAGE } from "../support/home.ts";
import { check, soup } from "../support/seeded.ts";

/** Each occurrence of a term, with its offset. */
function occurrences(text, term, language, sieve = undefined) {
  const found = [];
  scannerOf(language).scan(text, (other, start) => other === term && found.push(start), sieve);
  return found;
}

it.each(["english", "german"])("skips no word that has the term, in %s", async (language) => {
  const pieces = [" ", "\n", "C", "c", "+", "++", "#", "\\", "—", "é", "_", "007", "s3", "get", "User", "ID", "RETRIES", "dying"];
  const text = soup(...pieces, "possibility", "Zahlungen", "Größe", "温度", "платежах", "ﬁ", "𝐀");
  await check(
    fc.property(text, (written) => {
      for (const term of new Set(termsOf(written, language)))
        expect(occurrences(written, term, language, sieveFor([term], language))).toEqual(occurrences(written, term, language));
    }),
    500,
  );
});

it("finds every word of the manual by its stem", () => {
  const words = new Set(wordsOf(readFileSync(join(PACKAGE, "docs/reference.md"), "utf8")));
  const missed = [...words].filter((word) => termsOf(word).some((term) => !sieveFor([term]).test(word)));
  expect([words.size > 500, missed]).toEqual([true, []]);
});
