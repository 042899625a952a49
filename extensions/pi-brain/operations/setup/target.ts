import type { Home } from "../../store/home/home.ts";

/** A code repository, and the home that it has or is about to have. */
export interface Target {
  top: string;
  home: Home;
  scope: string;
  /** The repository's files, without the home's. */
  paths: string[];
  isInside: boolean;
}
