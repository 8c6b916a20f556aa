apiVersion: v1
kind: Service
metadata:
  name: president
spec:
  ports:
    - name: http
      port: 8080
      targetPort: http
      appProtocol: http
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
---
# A Service balances connections, but a gRPC client opens only one. This headless Service lists the pods, so that the
# client can balance its calls with `round_robin`.
apiVersion: v1
kind: Service
metadata:
  name: president-grpc
spec:
  clusterIP: None
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
