select scan_key from {{ ref('scan_matches') }} where status = 'matched' and (person_id is null or registration_key is null)
