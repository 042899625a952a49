import type { Session } from "../session.ts";

export function registerView(_session: Session): void {}
