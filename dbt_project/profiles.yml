badgelink:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      # The working database, never the published one. It must be called badgelink.duckdb: DuckDB names the catalog after it.
      path: "{{ env_var('BADGELINK_DATABASE', 'warehouse/work/badgelink.duckdb') }}"
      threads: 2
      # The same options as every other connection, or DuckDB refuses to share the open file.
      config_options:
        autoinstall_known_extensions: false
        autoload_known_extensions: false
      settings:
        memory_limit: "{{ env_var('BADGELINK_MEMORY_LIMIT', '2GB') }}"
