- id: patcher
  name: patcher
  description: Mend scripts by the recipe that is given in `args`.
  entry: patcher apply
  language: python
  types_or: [shell, python, yaml]
  # Scripts that share a sourced file have to be in one run.
  require_serial: true
