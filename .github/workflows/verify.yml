# This checks out the base branch, so the code and the references that judge a pull request are not
# its own. Of the pull request, only reports/results is unpacked, outside the checkout, and it is
# only ever read as data. Keep it so, and give this job no secrets. A pull request can edit this
# file, so the verdict counts only if its diff leaves .github alone. pages.yml verifies again on main.
name: Verify results

on:
  pull_request:
    paths: ["reports/results/**"]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.base_ref }}
          fetch-depth: 0
      - uses: ./.github/actions/references
      - name: Unpack the results as they would be after merging
        env:
          HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        run: |
          git fetch --no-tags origin "$HEAD_SHA"
          if ! git diff --quiet "HEAD...$HEAD_SHA" -- .github; then
            echo "::error::Change results and workflows in separate pull requests."
            exit 1
          fi
          merged=$(git merge-tree --write-tree HEAD "$HEAD_SHA")
          mkdir -p reports/results "$RUNNER_TEMP/submitted"
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git read-tree "$merged:reports/results"
          git -c core.symlinks=false checkout-index --all --prefix="$RUNNER_TEMP/submitted/"
      - name: Rescore what is new or altered
        run: >
          bench verify --strict --base reports/results --results "$RUNNER_TEMP/submitted"
          --summary "$GITHUB_STEP_SUMMARY"
