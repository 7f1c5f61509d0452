{{ with_contact_keys(ref('int_scans_with_work'), values_from=ref('stg_scans')) }}
