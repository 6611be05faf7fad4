# The library that finds scripts and reads their commands.
