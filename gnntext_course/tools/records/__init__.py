"""What runs leave behind: their ``files``, ``identity`` and ``cost``."""
