{{ with_name_keys(ref('stg_scans')) }}
