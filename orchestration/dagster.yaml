telemetry:
  enabled: false
nux:
  enabled: false

python_logs:
  python_log_level: INFO

# Captured output could hold a library's message that quotes personal data.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# The warehouse's lock keeps runs apart, and these keep them in order. A limit on all runs would let a
# `badgelink run` that was killed block the queue.
concurrency:
  runs:
    tag_concurrency_limits:
      - {key: dagster/backfill, value: {applyLimitPerUniqueValue: true}, limit: 1}
      - {key: badgelink/launched_by, value: automation, limit: 1}

retention:
  sensor:
    purge_after_days:
      skipped: 1
