apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: president
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: president
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          # Of two pods, one can then carry on alone.
          averageUtilization: 50
  behavior:
    # Each pod that goes makes all its streams reconnect, so they go one at a time.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - type: Pods
          value: 1
          periodSeconds: 120
