"""Labelled texts: ``Corpus``, its groups and links, and the corpora that have a name."""
