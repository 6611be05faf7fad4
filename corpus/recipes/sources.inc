#: copy /src data
#: env 'CC=sh /src/cc'
