/** How findings can be written for a pull request. */
export type Format = "github" | "sarif" | "markdown";
