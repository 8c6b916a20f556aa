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
      # Private networks, where an ingress connects from. The Services publish no port, so no client connects directly.
      # A cloud's load balancer may need more: see docs/deploy.md.
      - PRESIDENT_TRUSTED_PROXY=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7

images:
  - name: president
    newTag: 0.2.0
