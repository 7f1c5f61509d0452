"""How two records are compared, field by field."""
