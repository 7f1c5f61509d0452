-- The raw rows of the editions that are being built.
select * from {{ source('intake', 'raw_scans') }} where not {{ is_kept_edition() }}
