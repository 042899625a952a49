// Where a process or a thread can start. `load.mjs` compiles all that these lead to.
export const command = (): Promise<typeof import("./main.ts")> => import("./main.ts");
export const secondReader = (): Promise<typeof import("../../extensions/pi-brain/store/catalog/indexing/second-reader.ts")> =>
  import("../../extensions/pi-brain/store/catalog/indexing/second-reader.ts");
