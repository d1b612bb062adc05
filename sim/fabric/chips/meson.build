library_sources += files(
  'exchange.c',
  'fabric.c',
  'host.c',
  'links.c',
  'listing.c',
  'sections.c',
  'trace.c',
  'usage.c',
)
