/* The constants and the code that start-up uses must share the first 64 KiB, which one page fault maps.
   So musl's large tables of Unicode characters and error messages go to the end. */
SECTIONS {
  .rodata.tables : { *libc.a:isw*(.rodata*) *libc.a:towctrans.*(.rodata*) *libc.a:strerror.*(.rodata*) }
} INSERT AFTER .text;
