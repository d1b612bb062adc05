library_sources += files(
  'decode.c',
  'fabric.c',
  'interfaces.c',
  'network/allocation.c',
  'network/deadlock.c',
  'network/feeds.c',
  'network/monitor.c',
  'network/network.c',
  'network/switch.c',
  'packets.c',
  'report.c',
  'waits.c',
)
