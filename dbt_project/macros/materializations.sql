{# Incremental by edition. The raw tables hold only the editions that were read again, whose earlier rows
   the run has already deleted. #}
{% materialization by_edition, adapter='duckdb' %}
    {% set exists = run_query("from duckdb_tables() where table_name = '" ~ this.identifier ~ "'") | length %}
    {% set write = 'insert into ' ~ this ~ ' by name ' if exists else 'create table ' ~ this ~ ' as ' %}
    {{ return(build_relation('table', write ~ sql)) }}
{% endmaterialization %}

{# The contract is enforced on the result, before the commit, as planning a long query twice is slow. #}
{% macro build_relation(type, build) %}
    {% call statement('main') %}{{ build }}{% endcall %}
    {% do get_assert_columns_equivalent('from ' ~ this) %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
