version: v2
clean: true
inputs:
  - directory: ../../proto
plugins:
  - local: protoc-gen-ts_proto
    out: src/generated
    opt:
      - env=node
      - importSuffix=.ts
      - oneof=unions-value
      - outputServices=grpc-js
      - outputJsonMethods=false
      - outputPartialMethods=false
      - exportCommonSymbols=false
