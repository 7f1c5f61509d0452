"""What is built. Importing this package loads nothing, so that commands which only read start at once."""
