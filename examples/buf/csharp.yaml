# C#, over gRPC or gRPC-Web. Google's protos come from the package Google.Api.CommonProtos.
version: v2
inputs:
  - directory: proto
    paths: [proto/president]
plugins:
  - remote: buf.build/protocolbuffers/csharp
    out: examples/gen/csharp
  - remote: buf.build/grpc/csharp
    out: examples/gen/csharp
    opt: no_server
