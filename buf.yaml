version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD, COMMENTS]
    breaking:
      use: [FILE]
  # The Google protos that ours import. `make .tools/googleapis` copies them here, so that buf works offline.
  - path: .tools/googleapis
    lint:
      ignore: [.tools/googleapis]
    breaking:
      ignore: [.tools/googleapis]
