library_sources += files(
  'channels.c',
  'checks.c',
  'fabric.c',
  'poseidon_read.c',
  'poseidon_write.c',
  'queues.c',
  'table.c',
  'trace.c',
)
