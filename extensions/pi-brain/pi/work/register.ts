import type { Session } from "../session.ts";

export function registerWork(_session: Session): void {}
