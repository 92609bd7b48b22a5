# The languages that need only a compile and a run command. docs/languages.md has the format.

go:
    name: 'Go'
    files: '*.go'
    compile: 'go build -o {binary} {files}'
    run: '{binary}'

csharp:
    name: 'C#'
    files: '*.cs'
    compile: 'mcs -o+ -r:System.Numerics -out:{binary}.exe {files}'
    run: 'mono {binary}.exe'

javascript:
    name: 'JavaScript'
    files: '*.js *.mjs *.cjs'
    compile: 'node --check {mainfile}'
    run: 'node {mainfile}'
