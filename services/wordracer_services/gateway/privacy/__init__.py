"""Consent, recordings, erasure, exports and the audit log."""

from wordracer_services.gateway.privacy import consent, erasing, exports, school

routes = [route for module in (consent, erasing, exports, school) for route in module.routes]
