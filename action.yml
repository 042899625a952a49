name: pi-brain check
description: Holds a pull request to the constraints of a pi-brain home, with annotations and a summary for reviewers.
branding:
  icon: check-square
  color: gray-dark

inputs:
  home:
    description: The home's folder, from the workspace. Leave it out if the home is in the repository.
  scope:
    description: Which scope's code this is, where the home cannot tell.
  base:
    description: The revision to compare with. By default the pull request's base, or else the default branch before this push.
  strict:
    description: Whether a guarded change with no commitment fails.
    default: "true"
  sarif:
    description: A file to write SARIF to, from the workspace.
  working-directory:
    description: The code's checkout, from the workspace.
    default: .

runs:
  using: composite
  steps:
    - id: node
      name: Look for Node
      shell: bash
      run: |
        if node -e 'process.exit(require("node:module").registerHooks ? 0 : 1)' 2>/dev/null; then
          echo "found=true" >> "$GITHUB_OUTPUT"
        fi

    - if: steps.node.outputs.found != 'true'
      uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false

    - name: Install pi-brain
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -d node_modules ] || npm ci --omit=dev --omit=peer --ignore-scripts --no-audit --no-fund

    # Inputs and branch names reach the script as variables, so that none is ever read as shell code.
    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BRAIN_HOME: ${{ inputs.home }}
        SCOPE: ${{ inputs.scope }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        SARIF: ${{ inputs.sarif }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        from_workspace() { case "$1" in /*) echo "$1" ;; *) echo "$GITHUB_WORKSPACE/$1" ;; esac; }

        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
        fi
        base=${BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
        base=${base:-$QUEUE_BASE}
        if [ -z "$base" ] && [ "${GITHUB_REF_NAME:-}" = "$DEFAULT_BRANCH" ] && [ -n "${BEFORE_PUSH//0/}" ]; then
          base=$BEFORE_PUSH
        fi

        check=(node "$GITHUB_ACTION_PATH/tools/pi-brain.mjs" check "--base=${base:-origin/$DEFAULT_BRANCH}")
        [ -z "$BRAIN_HOME" ] || check+=("--home=$(from_workspace "$BRAIN_HOME")")
        [ -z "$SCOPE" ] || check+=("--scope=$SCOPE")
        [ "$STRICT" = false ] || check+=(--strict)

        # Exit 1 means violations, which the last run reports. Any other failure ends the step here.
        "${check[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
        [ -z "$SARIF" ] || "${check[@]}" --format sarif > "$(from_workspace "$SARIF")" || [ $? = 1 ]
        "${check[@]}" --format github
