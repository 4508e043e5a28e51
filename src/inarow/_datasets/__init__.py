"""Files of positions: the one reader behind every command, and `inarow label`.

reader            opens a file or a pipe, and gives its positions
formats           its columns and rows, if it is binary or JSON
tables, drawings  the same of other text: a table, a list, or boards drawn over several lines
columns, turns    which columns hold the position, and the side to move
layouts, totals   the position in each row, and the rows that hold none
moves, cells      how moves, and boards, are written
job, checkpoint   labelling a chunk at a time, with a resume file
writers           the output formats
"""
