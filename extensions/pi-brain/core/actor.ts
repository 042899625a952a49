/** Who is acting. Autonomous work is the agent's own idea; background work has nobody watching. */
export type Actor = "person" | "agent" | "autonomous" | "background";
