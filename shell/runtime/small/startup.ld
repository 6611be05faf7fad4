/* The code that start-up runs comes first; see order_startup.py. It calls fragments that the outliner has made,
   whose names change with every build, so all of those go in front of it. */
SECTIONS {
  .text.outlined : { *(.text.*OUTLINED_FUNCTION_*) }
} INSERT BEFORE .text;
