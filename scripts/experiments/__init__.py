"""The experiments that make results/, apart from those of `gnntext compare`."""
