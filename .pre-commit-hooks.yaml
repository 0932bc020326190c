- id: shellfirm
  name: shellfirm scan
  description: Reports risky commands in scripts, task files, Dockerfiles and pipelines.
  entry: shellfirm scan
  language: golang
  types: [text]
  require_serial: true # One scan uses all cores.
