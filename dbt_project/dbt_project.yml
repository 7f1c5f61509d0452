name: badgelink
profile: badgelink

flags:
  send_anonymous_usage_stats: false

models:
  badgelink:
    staging:
      +materialized: ephemeral
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
      +contract:
        enforced: true
      registrations: &by_edition
        +materialized: incremental
        +incremental_strategy: append
        +on_schema_change: fail
        +pre-hook: "{{ delete_other_editions() }}"
      scans: *by_edition
