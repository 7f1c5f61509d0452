{# dbt's own materializations build under another name, then swap, so that readers never see half a table.
   A run builds in a private draft that nobody reads, so these do without that and take a fraction of the time. #}

{% materialization table, adapter='duckdb' %}
    {{ return(build_relation('table', 'create or replace table ' ~ this ~ ' as ' ~ contracted(sql))) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {# Without the catalog's name, the view still works when the file is renamed or attached under an alias. #}
    {% set query = contracted(sql) | replace(this.include(identifier=false) ~ '.', '') %}
    {{ return(build_relation('view', 'create or replace view ' ~ this ~ ' as ' ~ query)) }}
{% endmaterialization %}

{# Incremental by edition. The raw tables hold only the editions that were read again, whose earlier rows
   the run has already deleted. #}
{% materialization by_edition, adapter='duckdb' %}
    {% set create %}
        create table if not exists {{ this }} (
            {%- for column in model.columns.values() %}"{{ column.name }}" {{ column.data_type }}, {% endfor -%}
        );
        insert into {{ this }} {{ contracted(sql) }}
    {% endset %}
    {{ return(build_relation('table', create)) }}
{% endmaterialization %}

{# Enforces the model's contract, and gives its query with the columns in the contract's order. #}
{% macro contracted(sql) -%}
    {% do get_assert_columns_equivalent(sql) %}
    select "{{ model.columns | join('", "') }}" from (
        {{ sql }}
    )
{%- endmacro %}

{% macro build_relation(type, create) %}
    {% call statement('main') %}{{ create }}{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
