import { workerData } from "node:worker_threads";
import { load } from "./load.mjs";

const { entries } = await load("thread");
(await entries.secondReader()).deliverRows(workerData);
