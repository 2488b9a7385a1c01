"""What bench/run measures with, and how it writes the figures down."""
