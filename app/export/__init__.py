"""People and merges as files, and the changes that a CRM has to make."""
