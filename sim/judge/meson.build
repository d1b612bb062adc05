library_sources += files(
  'blame.c',
  'fault_fields.c',
  'fault_log.c',
  'forwarding.c',
  'interleaving.c',
  'judge.c',
  'meaning.c',
  'memory.c',
  'payload_check.c',
  'relation.c',
  'rules.c',
  'span_map.c',
  'verdict.c',
)
public_headers += ['sim/judge/fault_fields.h', 'sim/judge/rules.h', 'sim/judge/verdict.h']
