"""Person ids that last from run to run."""
