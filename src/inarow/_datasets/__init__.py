"""Files of positions: the one reader behind every command, and `inarow label`.

reader            opens a file or a pipe, and gives its positions
formats, tables   its columns and rows: binary formats and JSON, and text
layouts, totals   which columns hold the position, and which rows hold none
moves, cells      how moves, and boards, are written
job, checkpoint   labelling a chunk at a time, with a resume file
writers           the output formats
"""
