import { actorOf } from "../../core/actor.ts";
import { readBytes } from "../../store/disk/files.ts";

/** pi marks its own environment as an agent's, so what counts is the one that it was started with. */
function startingEnvironment(): NodeJS.ProcessEnv {
  const original = readBytes("/proc/self/environ")?.toString().split("\0") ?? [];
  const inherited = (name: string): string | undefined =>
    original.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
  return { ...process.env, AI_AGENT: inherited("AI_AGENT"), PI_CODING_AGENT: inherited("PI_CODING_AGENT") };
}

/** Whose commands are typed at this pi. Dialogs, as in an editor that embeds pi, count as a terminal. */
export function starterOfPi(hasDialogs: boolean): ReturnType<typeof actorOf> {
  return actorOf(startingEnvironment(), hasDialogs || process.stderr.isTTY === true);
}
