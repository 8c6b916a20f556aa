# Dart, over Connect. The whole workspace is the input, so that Google's protos are generated too.
version: v2
inputs:
  - directory: .
plugins:
  - remote: buf.build/protocolbuffers/dart
    out: examples/gen/dart
  - remote: buf.build/connectrpc/dart
    out: examples/gen/dart
