# Eleven objects and an event.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: web, labels: {app: web}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: db, labels: {app: db}}}
  - {apiVersion: v1, kind: Secret, metadata: {name: db, labels: {app: db}}, data: {password: aHVudGVyMg==}}
  - {apiVersion: v1, kind: Secret, metadata: {name: tls}, data: {key: aHVudGVyMg==}}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: web, image: box}]}}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: db, labels: {app: db}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: box}]}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: shop reader}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: shop writer}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: web}}
  - {apiVersion: v1, kind: Event, metadata: {name: started}, involvedObject: {kind: Pod, name: web, namespace: NAMESPACE}}
