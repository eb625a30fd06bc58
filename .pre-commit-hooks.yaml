- id: attrlint
  name: attrlint
  description: Check the parameter attributes in each changed LLVM IR file.
  entry: attrlint check --no-link --force-exclude
  language: python
  files: '(?i)\.(ll|bc)$'
  # attrlint uses every core itself.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

# pre-commit passes only the changed files, and splits long lists, so a link takes none.
- id: attrlint-link
  name: attrlint (whole program)
  description: Check calls between all the configured LLVM IR files, tracked or built.
  entry: attrlint check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: attrlint-c
  name: attrlint (C and C++)
  description: Check the declarations and calls between the units of compile_commands.json.
  entry: attrlint check
  language: python
  types_or: [c, c++]
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: attrlint-bindings
  name: attrlint (Rust bindings)
  description: Check the Cargo workspace's externs against their C headers.
  entry: attrlint bindings
  language: python
  files: '(\.(rs|h)|(^|/)(Cargo\.(toml|lock)|attrlint\.toml))$'
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
