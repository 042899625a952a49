import type { Session } from "../session.ts";

export function registerThinking(_session: Session): void {}
