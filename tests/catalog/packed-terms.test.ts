import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Scanner, termsOf } from "../../extensions/pi-brain/core/search/terms.ts";
import { TermPacker } from "../../extensions/pi-brain/store/catalog/indexing/packed-terms.ts";
import { check, soup } from "../support/seeded.ts";

it("packs the terms that the scanner finds, whatever it has packed before", async () => {
  const packer = new TermPacker(new Scanner("english"));
  const text = soup(
    " ",
    "\n",
    "C",
    "c",
    "+",
    "++",
    "#",
    "\\",
    "—",
    "é",
    "_",
    "07",
    "getUser",
    "retries",
    "温度",
    "платежах",
    "x".repeat(90),
  );
  await check(
    fc.property(text, (written) => {
      const { bytes, terms } = packer.pack(written);
      const expected = termsOf(written);
      expect([Buffer.from(bytes).toString(), terms]).toEqual([expected.map((term) => `${term} `).join(""), expected.length]);
    }),
    2000,
  );
});
