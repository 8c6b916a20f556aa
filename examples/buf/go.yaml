# Go, over gRPC. Google's protos come from google.golang.org/genproto.
version: v2
inputs:
  - directory: proto
    paths: [proto/president]
managed:
  enabled: true
  disable:
    - path: google
  override:
    # The import path of `out` in your module.
    - file_option: go_package_prefix
      value: example.com/yours/gen
plugins:
  - remote: buf.build/protocolbuffers/go
    out: examples/gen/go
    opt: paths=source_relative
  - remote: buf.build/grpc/go
    out: examples/gen/go
    opt: paths=source_relative
