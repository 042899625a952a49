# The scaffold as pi-brain last gave it. `pi-brain update` compares with it to keep your edits.
AGENTS.md: |
  # The Example Pottery brain

  Pages are `wiki/<scope>/<shelf>/<name>.md`. Search before you assume: `pi-brain ask`.
  Only a person approves: write drafts, and never edit a seal, `sources/`, `log/` or `wiki/_state/`.
README.md: |
  # Example Pottery

  What this team has decided, built and learned, kept by pi-brain as Markdown in git. Start at [the index](wiki/index.md).

  | Path                   | Holds                                                                                |
  | ---------------------- | ------------------------------------------------------------------------------------ |
  | `wiki/<scope>/`        | Decisions, records, constraints and notes, for one repository or for the whole `org` |
  | `wiki/_state/inbox.md` | Notes that wait to be digested                                                       |
  | `sources/`             | Snapshots of outside material, which never change                                    |
  | `log/log.md`           | What happened, and when                                                              |

  Open pi here and type `/brain`, or run `pi-brain ask "your question"`. Edit pages in any editor; after changing an approved one, run `pi-brain accept <path>`.
.env.example: |
  # Copy this to .env, which git ignores.

  # A read-only token for `pi-brain connect`.
  GITHUB_TOKEN=
  # For GitHub Enterprise. It counts only where the token is set.
  # GITHUB_API_URL=https://github.example.com/api/v3

  # true: the agent commits each shaping phase locally. false: it opens pull requests.
  LOCAL_FIRST=true
