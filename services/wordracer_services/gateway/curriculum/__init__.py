"""What children play: assignments, a class's own words, and words from stories."""

from wordracer_services.gateway.curriculum import assigning, stories, words

routes = [route for module in (assigning, words, stories) for route in module.routes]
