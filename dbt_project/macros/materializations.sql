{# dbt's own materializations build under another name, then swap, so that readers never see half a table.
   A run builds in a private draft that nobody reads, so these do without that and take a fraction of the time. #}

{% materialization table, adapter='duckdb' %}
    {{ return(build_relation('table', 'create or replace table ' ~ this ~ ' as ' ~ sql)) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {# Without the catalog's name, the view still works when the file is renamed or attached under an alias. #}
    {% set query = sql | replace(this.include(identifier=false) ~ '.', '') %}
    {{ return(build_relation('view', 'create or replace view ' ~ this ~ ' as ' ~ query)) }}
{% endmaterialization %}

{# Incremental by edition. The raw tables hold only the editions that were read again, whose earlier rows
   the run has already deleted. #}
{% materialization by_edition, adapter='duckdb' %}
    {% set exists = run_query("from duckdb_tables() where table_name = '" ~ this.identifier ~ "'") | length %}
    {% set write = 'insert into ' ~ this ~ ' by name ' if exists else 'create table ' ~ this ~ ' as ' %}
    {{ return(build_relation('table', write ~ sql)) }}
{% endmaterialization %}

{# A share of the people at a time, for a model whose working memory would otherwise grow past DuckDB's limit. #}
{% materialization in_slices, adapter='duckdb' %}
    {% set rows = run_query('select count(*) from ' ~ this.incorporate(path={'identifier': 'registrations'}))[0][0] %}
    {% set slices = 1 + rows // (env_var('BADGELINK_SLICE_ROWS', '5100000') | int) %}
    {% set build %}
        set variable slices = {{ slices }};
        {% for slice in range(slices) %}
        set variable slice = {{ slice }};
        {{ 'create or replace table ' ~ this ~ ' as' if loop.first else 'insert into ' ~ this }} {{ sql }};
        {% endfor %}
    {% endset %}
    {{ return(build_relation('table', build)) }}
{% endmaterialization %}

{% macro in_slice(column) -%}
(coalesce(getvariable('slices'), 1) = 1 or hash({{ column }}) % getvariable('slices') = getvariable('slice'))
{%- endmacro %}

{# The contract is enforced on the result, before the commit, as planning a long query twice is slow. #}
{% macro build_relation(type, build) %}
    {% call statement('main') %}{{ build }}{% endcall %}
    {% do get_assert_columns_equivalent('from ' ~ this) %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
