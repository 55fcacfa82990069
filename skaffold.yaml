# `skaffold dev` builds both images and keeps a release in the current cluster up to date.
apiVersion: skaffold/v4beta11
kind: Config
metadata:
  name: matinee
build:
  artifacts:
    - image: matinee/services
      docker: { target: services }
    - image: matinee/runner
      docker: { target: runner }
deploy:
  helm:
    releases:
      - name: matinee
        chartPath: charts/matinee
        setValueTemplates:
          images.services: '{{.IMAGE_FULLY_QUALIFIED_matinee_services}}'
          images.runner: '{{.IMAGE_FULLY_QUALIFIED_matinee_runner}}'
portForward:
  - resourceType: service
    resourceName: matinee-gateway
    port: 8080
    localPort: 5770
