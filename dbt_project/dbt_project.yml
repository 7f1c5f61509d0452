name: badgelink
profile: badgelink

flags:
  send_anonymous_usage_stats: false

models:
  badgelink:
    +materialized: table
    +contract:
      enforced: true
