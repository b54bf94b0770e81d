"""What a student uses and need not read: files in and out, runs, records, grading, the command."""
