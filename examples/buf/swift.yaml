# Swift, over Connect. Google's protos are generated too.
version: v2
inputs:
  - directory: proto
plugins:
  - remote: buf.build/apple/swift
    out: examples/gen/swift
    opt: Visibility=Public
  - remote: buf.build/connectrpc/swift
    out: examples/gen/swift
    opt: [Visibility=Public, GenerateAsyncMethods=true]
