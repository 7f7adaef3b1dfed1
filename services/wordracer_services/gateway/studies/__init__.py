"""Running a study, for its researcher, and rating its clips, for raters."""

from wordracer_services.gateway.studies import crowd, files, participants, rating, references

routes = [
    route for module in (files, participants, references, crowd, rating) for route in module.routes
]
