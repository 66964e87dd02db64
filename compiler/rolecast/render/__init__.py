"""Writers: pure functions from the model and a target to outputs and findings."""
