select sum(frequency) as total from {{ ref('surname_frequencies') }} having abs(total - 1) > 1e-6
