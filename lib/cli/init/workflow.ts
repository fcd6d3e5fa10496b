// A GitHub workflow that checks a pull request, and posts its rendered diff as one comment.
import type { Flavour } from './flavours';

export function reviewWorkflow({ synth, output }: Flavour): string {
  return `# Checks each pull request, and comments with what it would change in the cluster.
name: keelson

on: pull_request

permissions: {}

concurrency:
  group: keelson-\${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # This job runs the pull request's code, so its token can only read.
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      # This is the pull request merged into its base, so the base is the first parent.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - uses: azure/setup-helm@v4
        with:
          version: v3.19.0
      # For private charts, add a step here that runs \`helm registry login\` or \`helm repo add\`.
      - name: Install
        id: install
        run: npm ci
      - name: Check the lock file
        run: npx keelson lock --check
      - name: Check the app
        if: \${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npx keelson check
      - name: Synthesize the base
        id: base
        if: \${{ !cancelled() && steps.install.outcome == 'success' }}
        # A pull request that mends its base has to be able to pass.
        continue-on-error: true
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          cd "$RUNNER_TEMP/base"
          if [ -f package.json ]; then
            npm ci
            ${synth}
          fi
          mkdir -p ${output}
      - name: Compare with the base
        if: \${{ !cancelled() && steps.base.outcome == 'success' }}
        run: |
          ${synth}
          npx keelson diff "$RUNNER_TEMP/base/${output}" ${output} --rendered --markdown > "$RUNNER_TEMP/diff.md"
      - name: Write the summary
        if: \${{ !cancelled() }}
        run: |
          if [ ! -s "$RUNNER_TEMP/diff.md" ]; then
            run="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
            echo "keelson could not compare this commit with its base. [The log]($run) says why." > "$RUNNER_TEMP/diff.md"
          fi
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: \${{ !cancelled() }}
        with:
          name: diff
          path: \${{ runner.temp }}/diff.md
          overwrite: true

  # This job runs none of the pull request's code. The token of a fork cannot comment, so a fork has only the summary.
  comment:
    needs: review
    if: \${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: diff
      - name: Post the comment, or update it
        env:
          GH_TOKEN: \${{ github.token }}
          NUMBER: \${{ github.event.pull_request.number }}
        run: |
          { echo '<!-- keelson -->'; cat diff.md; } > comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- keelson -->"))) | .id'
          id=$(gh api "$issues/$NUMBER/comments" --paginate --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api "$issues/comments/$id" --method PATCH --field body=@comment.md --silent
          else
            gh api "$issues/$NUMBER/comments" --field body=@comment.md --silent
          fi
`;
}
