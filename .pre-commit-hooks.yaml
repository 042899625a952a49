- id: pi-brain
  name: pi-brain
  description: Holds what is staged to the constraints of the repository's pi-brain home.
  entry: pi-brain hook run
  language: node
  pass_filenames: false
  always_run: true
  # Warnings come with exit 0, and would otherwise be hidden.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
