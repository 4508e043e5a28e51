"""`inarow label`: a data set in, and the same rows out with their scores.

readers, tables   a file's columns and rows
positions, cells  where in a row the position is, and how it is written
job               scoring the rows a chunk at a time, with a resume file
writers           the output formats
"""
