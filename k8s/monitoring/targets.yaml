# Names by which Prometheus finds every replica, ready or not.
apiVersion: v1
kind: Service
metadata: {name: gateway-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: gateway}}
---
apiVersion: v1
kind: Service
metadata: {name: game-controller-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: game-controller}}
---
apiVersion: v1
kind: Service
metadata: {name: audio-capture-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: audio-capture}}
---
apiVersion: v1
kind: Service
metadata: {name: pronunciation-scoring-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: pronunciation-scoring}}
---
apiVersion: v1
kind: Service
metadata: {name: student-model-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: student-model}}
---
apiVersion: v1
kind: Service
metadata: {name: curriculum-selector-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: curriculum-selector}}
---
apiVersion: v1
kind: Service
metadata: {name: robot-bridge-pods}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: robot-bridge}}
