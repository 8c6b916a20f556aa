# Dart, over Connect. Google's protos are generated too.
version: v2
inputs:
  - directory: proto
plugins:
  - remote: buf.build/protocolbuffers/dart
    out: examples/gen/dart
  - remote: buf.build/connectrpc/dart
    out: examples/gen/dart
