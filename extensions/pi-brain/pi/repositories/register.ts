import type { Session } from "../session.ts";

export function registerRepositories(_session: Session): void {}
