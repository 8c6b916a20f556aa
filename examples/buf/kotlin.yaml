# Kotlin, over gRPC; for Java, keep the first two plugins. Google's protos come with io.grpc:grpc-protobuf.
version: v2
inputs:
  - directory: proto
    paths: [proto/president]
plugins:
  - remote: buf.build/protocolbuffers/java
    out: examples/gen/java
  - remote: buf.build/grpc/java
    out: examples/gen/java
  - remote: buf.build/protocolbuffers/kotlin
    out: examples/gen/kotlin
  - remote: buf.build/grpc/kotlin
    out: examples/gen/kotlin
