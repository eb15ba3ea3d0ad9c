"""The parts of scripts/regress.py."""
