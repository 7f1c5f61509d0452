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
