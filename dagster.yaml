# For Dagster's own commands in this folder, such as `dagster definitions validate`.
telemetry:
  enabled: false
