/** Which comes first in `01/02/2024`. */
export type DateOrder = "day" | "month";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = String.raw`\b(${MONTHS.join("|")})[a-z]{0,6}\.?`;
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th|\.)?`;

const YEAR_FIRST = /(?<!\d)((?:19|20)\d\d)(?:[-/.年‑–] ?(\d{1,2})[-/.月‑–] ?(\d{1,2})|(\d\d)(\d\d))(?!\d)/;
const YEAR_LAST = /(?<!\d)(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4})(?!\d)/;
const DAY_THEN_NAME = new RegExp(String.raw`(?<!\d)${DAY}[ -]?(?:of )?${MONTH},?[ -](\d{4})`, "i");
const NAME_THEN_DAY = new RegExp(String.raw`${MONTH} ${DAY},? (\d{4})`, "i");
const YEAR_THEN_NAME = new RegExp(String.raw`(\d{4})[ -]${MONTH}[ -]${DAY}(?!\d)`, "i");

export const ANY_DATE = new RegExp(
  [YEAR_FIRST, /\d{1,2}[-/.]\d{1,2}[-/.]\d{4}/, DAY_THEN_NAME, NAME_THEN_DAY, YEAR_THEN_NAME]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** The day that a text names, as YYYY-MM-DD. `01/02/2024` names none unless `order` says how to read it. */
export function readDate(text: string, order?: DateOrder): string | undefined {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return calendarDay(iso[1], iso[2] ?? iso[4], iso[3] ?? iso[5]);
  const dayFirst = DAY_THEN_NAME.exec(text);
  if (dayFirst) return calendarDay(dayFirst[3], dayFirst[2], dayFirst[1]);
  const nameFirst = NAME_THEN_DAY.exec(text);
  if (nameFirst) return calendarDay(nameFirst[3], nameFirst[1], nameFirst[2]);
  const yearFirst = YEAR_THEN_NAME.exec(text);
  if (yearFirst) return calendarDay(yearFirst[1], yearFirst[2], yearFirst[3]);

  const [, first, , second, year] = YEAR_LAST.exec(text) ?? [];
  const known = Number(first) === Number(second) ? "day" : (orderIn(text) ?? order);
  return known && (known === "day" ? calendarDay(year, second, first) : calendarDay(year, first, second));
}

/** The order that a folder's dates prove, if they all agree. */
export function commonOrder(texts: readonly string[]): DateOrder | undefined {
  const orders = new Set(texts.flatMap((text) => orderIn(text) ?? []));
  return orders.size === 1 ? [...orders][0] : undefined;
}

function orderIn(text: string): DateOrder | undefined {
  const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
  if (Number(second) > 12) return "month";
  // Dots are used only where the day comes first.
  return Number(first) > 12 || separator === "." ? "day" : undefined;
}

function calendarDay(year = "", month = "", day = ""): string | undefined {
  const number = MONTHS.indexOf(month.toLowerCase()) + 1 || month;
  const date = `${year}-${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  return new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}

/** An ISO 8601 time with this machine's offset, so that its first ten characters are the person's own day for every reader. */
export function localTime(time: Date): string {
  const minutes = -time.getTimezoneOffset();
  const offset = (minutes < 0 ? "-" : "+") + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return new Date(time.getTime() + minutes * 60_000).toISOString().replace("Z", minutes === 0 ? "Z" : offset);
}
