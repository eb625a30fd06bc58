name: attrlint
description: Check C and C++ projects, LLVM IR or Rust bindings for ABI mismatches, and annotate the source lines.

inputs:
  command:
    description: "`check`, `bindings`, `report` or `snapshot`."
    default: check
  paths:
    description: Files, folders and compilation databases to check as one program, one a line. By default, those of the configuration.
    default: ""
  headers:
    description: C headers to compare with, one a line.
    default: ""
  args:
    description: More options, split at white space, such as `--no-link`. `--show-notes` adds the notes.
    default: ""
  format:
    description: The output format, except for `snapshot`. `github` annotates the pull request.
    default: github
  output:
    description: Write the result to this file instead of the log.
    default: ""
  also:
    description: More formats from the same run, one a line, such as `sarif=attrlint.sarif`.
    default: ""
  cache:
    description: Whether to keep attrlint's cache from one run of the job to the next.
    default: "true"
  cache-key:
    description: Tells apart the caches of a matrix's jobs, or of two uses in one job.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  python:
    description: The Python to install attrlint with, 3.11 or later.
    default: python3

runs:
  using: composite
  steps:
    # Inputs reach the scripts through the environment, so that none can be run as code.
    - name: Install attrlint
      shell: bash
      env:
        ATTRLINT_PYTHON: ${{ inputs.python }}
      run: |
        "$ATTRLINT_PYTHON" -m venv "$RUNNER_TEMP/attrlint"
        python=$RUNNER_TEMP/attrlint/bin/python
        [ -e "$python" ] || python=$RUNNER_TEMP/attrlint/Scripts/python
        "$python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    # A saved cache never changes, so each commit has a key of its own and starts from the latest.
    - name: Restore the cache
      id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/attrlint-cache/${{ inputs.command }}
        key: attrlint/${{ runner.os }}/${{ github.job }}/${{ inputs.command }}/${{ inputs.cache-key }}/${{ github.sha }}
        restore-keys: attrlint/${{ runner.os }}/${{ github.job }}/${{ inputs.command }}/${{ inputs.cache-key }}/
    - name: Run attrlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ATTRLINT_COMMAND: ${{ inputs.command }}
        ATTRLINT_PATHS: ${{ inputs.paths }}
        ATTRLINT_HEADERS: ${{ inputs.headers }}
        ATTRLINT_ARGS: ${{ inputs.args }}
        ATTRLINT_FORMAT: ${{ inputs.format }}
        ATTRLINT_OUTPUT: ${{ inputs.output }}
        ATTRLINT_ALSO: ${{ inputs.also }}
        ATTRLINT_KEEPS_CACHE: ${{ inputs.cache }}
      run: |
        add_lines() {
          while read -r line; do
            if [ -n "$line" ]; then command+=("$1$line"); fi
          done <<< "${2//$'\r'/}"
        }
        attrlint=$RUNNER_TEMP/attrlint/bin/attrlint
        [ -e "$attrlint" ] || attrlint=$RUNNER_TEMP/attrlint/Scripts/attrlint
        if [ "$ATTRLINT_KEEPS_CACHE" = true ]; then
          export ATTRLINT_CACHE_DIR=$RUNNER_TEMP/attrlint-cache/$ATTRLINT_COMMAND
          mkdir -p "$ATTRLINT_CACHE_DIR"
        fi
        command=("$ATTRLINT_COMMAND" --output "${ATTRLINT_OUTPUT:--}")
        if [ "$ATTRLINT_COMMAND" != snapshot ]; then
          command+=(--format "$ATTRLINT_FORMAT" --no-notes)
        fi
        add_lines "" "${ATTRLINT_ARGS//[[:blank:]]/$'\n'}"
        add_lines --also= "$ATTRLINT_ALSO"
        add_lines --header= "$ATTRLINT_HEADERS"
        command+=(--)
        add_lines "" "$ATTRLINT_PATHS"
        "$attrlint" "${command[@]}"
    # Findings fail the step above, and the run that mends them needs the cache most.
    - name: Save the cache
      if: ${{ !cancelled() && inputs.cache == 'true' && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/attrlint-cache/${{ inputs.command }}
        key: ${{ steps.restore.outputs.cache-primary-key }}
