"""Any list of people, deduplicated by itself or matched against a warehouse. The commands and the API share this."""
