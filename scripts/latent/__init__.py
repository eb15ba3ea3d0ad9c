"""The parts of scripts/latent_mutants.py."""
