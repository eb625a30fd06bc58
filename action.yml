name: attrlint
description: Check LLVM IR for mismatched parameter attributes and annotate the source lines.

inputs:
  paths:
    description: Files and folders to check, one a line. By default, those of the configuration.
    default: ""
  args:
    description: More options for `attrlint check`, split at white space, such as `--link`.
    default: ""
  format:
    description: The output format. `github` annotates the pull request.
    default: github
  output:
    description: Write the result to this file instead of the log, such as `attrlint.sarif`.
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
    - name: Run attrlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ATTRLINT_PATHS: ${{ inputs.paths }}
        ATTRLINT_ARGS: ${{ inputs.args }}
        ATTRLINT_FORMAT: ${{ inputs.format }}
        ATTRLINT_OUTPUT: ${{ inputs.output }}
      run: |
        attrlint=$RUNNER_TEMP/attrlint/bin/attrlint
        [ -e "$attrlint" ] || attrlint=$RUNNER_TEMP/attrlint/Scripts/attrlint
        read -r -d '' -a command <<< "check $ATTRLINT_ARGS" || true
        command+=(--format "$ATTRLINT_FORMAT" --output "${ATTRLINT_OUTPUT:--}" --)
        while read -r path; do
          if [ -n "$path" ]; then command+=("$path"); fi
        done <<< "${ATTRLINT_PATHS//$'\r'/}"
        "$attrlint" "${command[@]}"
