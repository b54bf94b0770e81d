"""The runs of a comparison.

``entrants`` makes the models ready, ``run`` makes one run by way of ``search`` and ``fitting``, and
``jobs`` makes several at once.
"""
