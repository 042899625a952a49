export interface WorkflowOptions {
  /** Where this package is on GitHub, as `OWNER/REPO@REF`. */
  action: string;
  /** For a home in a repository of its own: that repository as `OWNER/REPO`, and the scope of this code. */
  separate?: { repository: string; scope: string } | undefined;
}

/** A GitHub Actions workflow that holds each pull request to the constraints. */
export function checkWorkflow({ action, separate }: WorkflowOptions): string {
  const quoted = JSON.stringify;
  const steps = separate
    ? `      - uses: actions/checkout@v5
        with: { path: code }
      - uses: actions/checkout@v5
        with:
          repository: ${quoted(separate.repository)}
          token: \${{ secrets.BRAIN_TOKEN }}
          path: brain
          fetch-depth: 0
      - uses: ${quoted(action)}
        with: { working-directory: code, home: brain, scope: ${quoted(separate.scope)} }`
    : `      - uses: actions/checkout@v5
      - uses: ${quoted(action)}`;
  return `name: pi-brain
on: [pull_request, merge_group]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
${steps}
`;
}
