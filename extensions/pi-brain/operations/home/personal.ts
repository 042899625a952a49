import { findPersonalHome, type Home, personalFolder } from "../../store/home.ts";
import type { Context } from "../context.ts";
import { createHome } from "./init.ts";

/** The person's own brain, made now if this is the first write to it. */
export async function writablePersonalHome(context: Context): Promise<Home> {
  return findPersonalHome(context.env) ?? createHome(context, personalFolder(context.env), "Personal");
}
