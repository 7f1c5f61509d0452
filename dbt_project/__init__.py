"""The dbt project, installed as a package so that its files travel with the wheel."""
