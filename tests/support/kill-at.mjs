// Preloaded into a process, this kills it just before its KILL_AT-th change to the disk. With 0, it prints how many there were.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let changes = 0;
for (const name of ["renameSync", "writeFileSync", "copyFileSync", "mkdirSync", "rmSync", "rmdirSync"]) {
  const original = fs[name];
  fs[name] = (...args) => {
    // The compile cache is written only on a first run, and would shift the count.
    if (String(args[0]).includes(process.cwd()) && ++changes === Number(process.env.KILL_AT))
      process.kill(process.pid, "SIGKILL");
    return original(...args);
  };
}
syncBuiltinESMExports();
process.on("exit", () => console.error(`changes: ${changes}`));
