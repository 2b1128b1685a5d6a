name: Install visdiar and its references
description: Installs the checked-out code at locked versions, and the corpora's annotations.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    - name: Install
      shell: bash
      run: |
        pip install -c requirements.lock .
        echo "VISDIAR_DATA=$RUNNER_TEMP/data" >> "$GITHUB_ENV"
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/data
        key: references-${{ hashFiles('datasets/**/*.py') }}
    - name: Fetch the references
      shell: bash
      run: |
        # A server that is down matters only for its own results, which then fail as not rescored.
        for protocol in ami/standard ami/gaze findwho/all msdwild/few msdwild/many ava/val; do
          bench fetch "$protocol" --annotations-only --yes || echo "::warning::No $protocol"
        done
