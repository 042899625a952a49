import type { Session } from "../session.ts";

export function registerGates(_session: Session): void {}
