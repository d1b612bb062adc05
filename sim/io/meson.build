library_sources += files(
  'csv_header.c',
  'csv_reader.c',
  'csv_record.c',
  'csv_writer.c',
  'input.c',
  'json_stream.c',
  'json_tree.c',
  'json_writer.c',
  'number.c',
  'output.c',
  'replacement.c',
  'selection.c',
  'unpack.c',
)
public_headers += [
  'sim/io/csv.h',
  'sim/io/input.h',
  'sim/io/json.h',
  'sim/io/number.h',
  'sim/io/output.h',
  'sim/io/selection.h',
]
