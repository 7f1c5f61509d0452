sources:
  - name: run
    schema: main
    tables:
      - name: run_info
        description: One row that says when this warehouse was built, from what, and with which settings.
        columns:
          - {name: version, data_type: varchar, description: The version of badgelink., config: {meta: {required: true}}}
          - {name: data_folder, data_type: varchar, description: The folder that was read., config: {meta: {required: true}}}
          - {name: settings, data_type: varchar, description: "The settings as used, in JSON, with `--merge-at` applied.", config: {meta: {required: true}}}
          - {name: merge_at, data_type: double, description: The probability from which a pair is merged., config: {meta: {min: 0, max: 1}}}
          - {name: review_at, data_type: double, description: The probability from which a pair goes to review., config: {meta: {min: 0, max: 1}}}
          - {name: built_at, data_type: timestamp, description: "When the run started, in UTC."}
          - {name: stray_files, data_type: "varchar[]", description: "Files that belong to no edition, and so were not read."}
