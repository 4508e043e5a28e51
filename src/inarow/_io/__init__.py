"""Files and pipes: lines of text, resume files, atomic writes and child processes."""
