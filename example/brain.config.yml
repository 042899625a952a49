# This home's settings. docs/configuration.md in the pi-brain package explains every key.
org: Example Pottery

# required: a page counts as approved only with a valid seal. warn: its status is enough.
approvals: required

# The scopes that have code. Where each is checked out stays on your machine: `pi-brain link <scope> <dir>`.
active_repos: []

# Stop the agent's first change to a governed file until it has seen the pages that govern it.
intent_first: true

# Remind the agent of the decisions that bear on a prompt.
inject_context: true

# Repositories for `pi-brain connect`, each as owner/name. The token goes in .env.
connectors:
  github:
    repos: []

format_version: 1
template_version: v2.1.0
