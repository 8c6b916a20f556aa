version: v2
clean: true
inputs:
  # The contract, and the Google protos for its imports and error details.
  - directory: ../../proto
plugins:
  - local: protoc-gen-es
    out: gen
    opt: [target=ts, import_extension=js]
