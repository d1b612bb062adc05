# Released headers that forward to sim/judge and sim/fabric.
public_headers += [
  'sim/engine/diagnosis.h',
  'sim/engine/replay.h',
  'sim/engine/rules.h',
  'sim/engine/trace.h',
  'sim/engine/verdict.h',
]
