apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {app: gateway}
  ports: [{name: http, port: 8000, targetPort: http}]
---
# For the cluster's default controller, which must pass WebSockets and set X-Forwarded-For. The
# gateway refuses /metrics to a request with that header.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-body-size: 64m
    # Or nginx would put a recording on its disk.
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
spec:
  tls: [{hosts: [set-by-the-overlay], secretName: wordracer-tls}]
  rules:
    - host: set-by-the-overlay
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: gateway, port: {name: http}}}}
