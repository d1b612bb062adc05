library_sources += files(
  'builder.c',
  'cut.c',
  'from_csv.c',
  'from_json.c',
  'phase.c',
  'reader.c',
  'validate.c',
  'writer.c',
)
public_headers += [
  'sim/capture/builder.h',
  'sim/capture/cut.h',
  'sim/capture/phase.h',
  'sim/capture/reader.h',
  'sim/capture/writer.h',
]
