# A base to build an overlay on. It needs a Redis, and the Secret `president`: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

labels:
  - pairs:
      app.kubernetes.io/name: president
    includeSelectors: true

resources:
  - deployment.yaml
  - services.yaml
  - disruption-budget.yaml
  - autoscaler.yaml

# The generated name changes with the settings, so a new setting rolls the pods.
configMapGenerator:
  - name: president
    literals:
      # Time for the cluster to stop sending calls to a pod that is going away.
      - PRESIDENT_DRAIN_DELAY=10s

images:
  - name: president
    newTag: 0.2.0
