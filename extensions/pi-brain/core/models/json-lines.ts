import { type Fields, isFields } from "../yaml/values.ts";

/** The objects of a JSON Lines file. A line that is no object is skipped, since a kill can leave the last one half written. */
export function jsonLines(text: string): Fields[] {
  return text.split("\n").flatMap((line) => {
    try {
      const value: unknown = JSON.parse(line.trim() || "null");
      return isFields(value) ? [value] : [];
    } catch (error) {
      if (error instanceof SyntaxError) return [];
      throw error;
    }
  });
}
