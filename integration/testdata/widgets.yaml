# A custom kind, served in two versions, and a user who may not list secrets.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, singular: widget, kind: Widget}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: intern}
rules: [{apiGroups: [""], resources: [namespaces, configmaps, pods], verbs: [get, list, delete]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: intern}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intern}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: intern}]
