{# Whether a row's edition is to stay as it is. A run lists those editions in a table while it builds the others, and
   leaves the table empty. Variables would make dbt parse the project again each time. #}
{% macro is_kept_edition() -%}
{% if flags.FULL_REFRESH %}false{% else %}("show" || '/' || edition in (from kept_editions)){% endif %}
{%- endmacro %}

{# Before rows are appended. `delete+insert` would leave the rows of an edition that now has none. #}
{% macro delete_other_editions() -%}
{% if is_incremental() %}delete from {{ this }} where not {{ is_kept_edition() }}{% endif %}
{%- endmacro %}
