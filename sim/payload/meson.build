library_sources += files(
  'dump.c',
  'extents.c',
  'image.c',
  'image_file.c',
  'payload.c',
  'sample_check.c',
  'samples.c',
  'samples_file.c',
  'staging.c',
  'startup.c',
)
public_headers += [
  'sim/payload/image.h',
  'sim/payload/payload.h',
  'sim/payload/samples.h',
  'sim/payload/staging.h',
]
