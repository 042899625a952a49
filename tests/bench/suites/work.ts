import { setTimeout as sleep } from "node:timers/promises";
import { enqueue } from "../../../extensions/pi-brain/operations/tasks/queue.ts";
import { makeHome, makeProject } from "../../support/home.ts";
import { benchPi, median, ms, row, time, times } from "../kit.ts";

const ANSWER_MS = 1000;
const slowly = () => sleep(ANSWER_MS, "An answer.");

async function collaboration() {
  const pi = await benchPi(await makeHome());
  pi.model.otherwise = slowly;
  for (const label of ["first in a session", "later"]) {
    const took = await time(() => pi.command("/brain:collaborate shop Cache the orders"));
    // The slowest persona and the synthesis take one answer each.
    row(`collaborate, ${label}`, ms(took), `at most ${ms(2.5 * ANSWER_MS)}`, took <= 2.5 * ANSWER_MS);
  }
  await pi.close();
}

async function workers() {
  const home = await makeHome();
  const pi = await benchPi(home);
  pi.model.otherwise = slowly;
  const drain = async (options) => {
    for (let n = 0; n < 20; n++) await enqueue(home.context(), { scope: "shop", operation: "agent", description: `Task ${n}` });
    return time(() => pi.command(`/brain:run-tasks ${options}`));
  };
  const [four, one] = [await drain("--parallel"), await drain("")];
  if (pi.model.requests.length !== 40) throw new Error(`40 tasks made ${pi.model.requests.length} requests.`);
  row("20 tasks: one worker, four workers", `${ms(one)}, ${ms(four)}: ${times(one / four)}`, "at least 3×", one / four >= 3);
  await pi.close();
}

async function deepScan() {
  const files = Array.from({ length: 1000 }, (_, n) => [
    `src/m${n % 20}/f${n}.ts`,
    `export const value${n} = ${n};\n`.repeat(100),
  ]);
  const { repository } = await makeProject({}, Object.fromEntries(files));
  const pi = await benchPi(repository);
  pi.model.otherwise = "Holds the constants of one firing schedule, with the temperature and the duration of each of its steps.";
  pi.answers = [true];
  const ask = () => median(() => pi.command("/brain:ask firing temperature"));
  const askBefore = await ask();
  const first = await time(async () => {
    await pi.command("/brain:scan deep");
    while (!pi.events.some(({ message }) => String(message).startsWith("Summarised"))) await sleep(100);
  });
  row("scan deep, 1,000 files, a model that answers at once", `${ms(first)}, ${pi.model.requests.length} calls`);
  pi.model.requests.length = 0;
  const again = await median(() => pi.command("/brain:scan deep"), 3);
  row("scan deep again, unchanged", `${ms(again)}, ${pi.model.requests.length} calls`, "no call", pi.model.requests.length === 0);
  row("ask: without summaries, with 1,000 that all match", `${ms(askBefore)}, ${ms(await ask())}`);
  await pi.close();
}

export default async () => {
  await collaboration();
  await workers();
  await deepScan();
};
