"""What an agent reads on demand: expertise for its role, and the kit's workflows and templates."""
