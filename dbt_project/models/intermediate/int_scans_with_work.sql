{{ with_work_keys(ref('int_scans_with_names'), values_from=ref('stg_scans')) }}
