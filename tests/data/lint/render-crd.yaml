apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: renders.example.com
spec:
  group: example.com
  names: {kind: Render, plural: renders}
  versions:
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object}
            spec:
              type: object
              properties:
                frames: {type: integer}
                paused: {type: boolean}
                port: {x-kubernetes-int-or-string: true}
                scene: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                state: {type: string, enum: [Queued, Done, Broken]}
                startedAt: {type: string, format: date-time}
                workers:
                  type: object
                  additionalProperties:
                    type: object
                    properties:
                      crashes: {type: integer}
                passes:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      done: {type: boolean}
    - name: v1beta1
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              properties:
                progress: {type: integer}
