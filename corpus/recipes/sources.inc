#: simi-case 1
#: copy /src data
#: env 'CC=sh /src/cc'
