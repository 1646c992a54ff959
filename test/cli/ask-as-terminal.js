// Preloaded into the CLI, this makes it take its pipes for a terminal without colour.
for (const stream of [process.stdin, process.stdout, process.stderr]) {
  Object.assign(stream, { isTTY: true, columns: 200, hasColors: () => false });
}
