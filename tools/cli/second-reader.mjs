import { workerData } from "node:worker_threads";
import "./typescript.mjs";

(await import("../../extensions/pi-brain/store/catalog/indexing/second-reader.ts")).deliverRows(workerData);
