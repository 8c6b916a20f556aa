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
          # At this target, one pod of two can take the whole load.
          averageUtilization: 50
  behavior:
    # Removing a pod makes all its streams reconnect, so pods are removed one at a time.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - type: Pods
          value: 1
          periodSeconds: 120
