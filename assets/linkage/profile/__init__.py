"""What the portfolio says about its own values: employers, shared contacts and how common a name is."""
