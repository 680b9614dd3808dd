- id: patcher
  name: patcher
  description: Mend scripts by the recipe that is given in `args`.
  entry: patcher apply --as-folder
  language: python
  types: [text]
  # Scripts that share a sourced file have to be in one run.
  require_serial: true
