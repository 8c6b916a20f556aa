# Swift, over Connect. The whole workspace is the input, so that Google's protos are generated too.
version: v2
inputs:
  - directory: .
plugins:
  - remote: buf.build/apple/swift
    out: examples/gen/swift
    opt: Visibility=Public
  - remote: buf.build/connectrpc/swift
    out: examples/gen/swift
    opt: [Visibility=Public, GenerateAsyncMethods=true]
