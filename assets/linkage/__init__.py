"""The maths of linking. It takes and returns Arrow tables, and knows nothing of Dagster, dbt or paths."""
