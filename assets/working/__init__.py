"""What the assets build in: the working database, the ledger of what it holds, and dbt as it is run on it."""
