"""The parts of scripts/random_ports.py."""
